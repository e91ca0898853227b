package llm

// API is the protocol that a model server speaks.
type API string

// The APIs.
const (
	APIChat      API = "openai-chat"
	APIResponses API = "openai-responses"
	APIAnthropic API = "anthropic"
)

// Enum lists the values.
func (API) Enum() []API { return []API{APIChat, APIResponses, APIAnthropic} }

// CapField is the field of a chat completions request that carries the output cap.
type CapField string

// The cap fields.
const (
	CapByServer            CapField = "" // The one that the server is known to obey.
	CapMaxTokens           CapField = "max_tokens"
	CapMaxCompletionTokens CapField = "max_completion_tokens"
)

// Enum lists the values.
func (CapField) Enum() []CapField {
	return []CapField{CapByServer, CapMaxTokens, CapMaxCompletionTokens}
}
