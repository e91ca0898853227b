package provider

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn-app/cairn/backend/llm"
)

// draft is a reply being assembled from a stream of any API.
type draft struct {
	origin  string
	onDelta func(llm.Delta)

	text, reasoning strings.Builder
	calls           []*draftCall
	state           *reasoningState // Nil when nothing needs to be sent back.

	finished   bool
	stop       llm.Stop // Empty for an ordinary end.
	usage      *llm.Usage
	usageFinal bool
}

type draftCall struct {
	id, name  string
	index     int64
	arguments strings.Builder
}

func (d *draft) emit(delta llm.Delta) {
	if d.onDelta != nil && delta != (llm.Delta{}) {
		d.onDelta(delta)
	}
}

func (d *draft) addText(text string) {
	d.text.WriteString(text)
	d.emit(llm.Delta{Text: text})
}

func (d *draft) addReasoning(text string) {
	d.reasoning.WriteString(text)
	d.emit(llm.Delta{Reasoning: text})
}

// openCall starts a call, under a fresh id if the server's is missing or taken.
func (d *draft) openCall(id, name string) *draftCall {
	if id == "" || slices.ContainsFunc(d.calls, func(c *draftCall) bool { return c.id == id }) {
		id = "call_" + rand.Text()
	}
	call := &draftCall{id: id, name: name}
	d.calls = append(d.calls, call)
	return call
}

// setUsage ignores a count with no input, which no request can have: some servers
// send zeros in place of nothing, and a budget must not take that for free.
func (d *draft) setUsage(usage llm.Usage, final bool) {
	if usage.Input > 0 && usage.Output >= 0 {
		d.usage, d.usageFinal = &usage, final
	}
}

func (d *draft) reply(outputCap int) llm.Reply {
	message := llm.Message{Role: llm.RoleAssistant, Text: d.text.String()}
	if d.stop == llm.StopRefusal {
		d.calls = nil
	}
	for i, call := range d.calls {
		message.ToolCalls = append(message.ToolCalls, call.finish(d.stop == llm.StopLength && i == len(d.calls)-1))
	}
	if d.state != nil || d.reasoning.Len() > 0 {
		message.Reasoning = &llm.Reasoning{Text: d.reasoning.String(), Origin: d.origin, State: d.state.encode()}
	}
	stop := cmp.Or(d.stop, llm.StopEnd)
	if stop == llm.StopEnd && len(d.calls) > 0 {
		stop = llm.StopTools
	}
	return llm.Reply{Message: message, Stop: stop, Usage: d.usage, OverCap: d.usage != nil && d.usage.Output > outputCap}
}

// finish parses the arguments. mayBeCut is set for the call that the cap interrupted.
func (c *draftCall) finish(mayBeCut bool) llm.ToolCall {
	call := llm.ToolCall{ID: c.id, Name: cmp.Or(c.name, "unnamed"), Arguments: json.RawMessage("{}")}
	written := strings.TrimSpace(c.arguments.String())
	var compact bytes.Buffer
	err := json.Compact(&compact, []byte(written))
	switch {
	case c.name == "":
		call.Malformed = "This call names no tool. Call again with the tool's name."
	case err == nil && strings.HasPrefix(written, "{"):
		call.Arguments = compact.Bytes()
	case mayBeCut:
		call.Malformed = "This call was cut off by the output limit and did not run. Call again with shorter arguments."
	case written == "" || written == "null":
	case err == nil:
		call.Malformed = fmt.Sprintf("The arguments must be one JSON object, but were: %.200s", written)
	default:
		call.Malformed = fmt.Sprintf("The arguments are not valid JSON (%v). Call again with one JSON object in place of: %.200s", err, written)
	}
	return call
}
