package main

import (
	"strings"
	"testing"

	"github.com/cairn-app/cairn/backend/llm/llmtest"
	"github.com/cairn-app/cairn/backend/settings"
)

func TestTheScoreCountsOnlyTheExpectedChanges(t *testing.T) {
	t.Setenv("CAIRN_API_KEY", "unused") // Keeps the test away from the keyring.
	server := llmtest.NewServer(t)
	server.Otherwise(func(request llmtest.Request) llmtest.Step {
		switch prompt := request.Last().Content; {
		case strings.Contains(prompt, "咖啡店我不开了"):
			return llmtest.Say(`{"changes":[{"action":"delete","goal":"g1","cites":["m1"],"quote":"我不开了","reason":"不开了"}]}`)
		case strings.Contains(prompt, "bakery"):
			return llmtest.Say(`{"changes":[{"action":"add","text":"Open a bakery","cites":["m1"],"reason":"It came up."}]}`)
		}
		return llmtest.Say(`{"changes":[]}`)
	})
	model := settings.Default().Model
	model.BaseURL, model.Name = server.URL, llmtest.ModelName

	var out strings.Builder
	if err := evaluate(t.Context(), model, &out); err != nil {
		t.Fatal(err)
	}
	if want := "scores 4 of 12: 1 of 8 that call for a change, 3 of 4 that call for none."; !strings.Contains(out.String(), want) {
		t.Errorf("output lacks %q:\n%s", want, &out)
	}
}
