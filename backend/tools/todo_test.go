package tools_test

import (
	"strings"
	"testing"

	"github.com/cairn-app/cairn/backend/actor"
	"github.com/cairn-app/cairn/backend/core/coretest"
	"github.com/cairn-app/cairn/backend/fault"
)

func TestTodoToolsFollowTheRules(t *testing.T) {
	person := coretest.Open(t)
	person.Do("mcp.openThread", `{"threadId":"t"}`)
	person.Do("card.add", `{"set":{"title":"Gate","description":"The old one","approvalMode":"required"}}`)
	agent := person.As(actor.Actor{Kind: actor.Agent, Holder: "thread:t", ThreadID: "t", BoardID: "t"})
	expect := func(tool, params string, code fault.Code, part string) {
		t.Helper()
		if result, err := agent.Try(tool, params); fault.CodeOf(err) != code || !strings.Contains(result, part) {
			t.Errorf("%s %s = %s, %v", tool, params, result, err)
		}
	}
	expect("todo_add", `{"content":"Paint","plan":["Sand"],"acceptance_criteria":["Dry"]}`, "", `"threadId":"t"`)
	expect("todo_add", `{"content":"Paint","thread_id":"nowhere"}`, fault.NotFound, "")
	expect("todo_add", `{"content":"Claimed","acceptance_criteria":["Dry"],"status":"done"}`, fault.NeedsEvidence, "")
	expect("todo_edit", `{"id":"c2","content":"","notes":"Blue"}`, "", `Paint  `+"`(c2)`"+`\n  - plan:\n    - Sand`)
	expect("todo_edit", `{"id":"c2","status":"done"}`, fault.NeedsEvidence, "")
	expect("todo_update_status", `{"id":"c2","status":"blocked","reason":"No brush"}`, "", "_blocked:_ No brush")
	expect("todo_update_status", `{"id":"c2","status":"completed","proofs":[{"criterion":1,"evidence":"Touched it"}]}`, "", "- [x] Paint")
	expect("todo_update_status", `{"id":"c9","status":"done"}`, fault.NotFound, "")
	expect("todo_list", `{"id":"c1"}`, "", `"description":"The old one"`)
	for _, tool := range []string{"todo_remove", "todo_replace", "todo_clear"} {
		expect(tool, `{}`, fault.Forbidden, "")
	}

	person.Do("settings.update", `{"agent":{"destructiveTools":true}}`)
	expect("todo_replace", `{"thread_id":"user-tasks","cards":[{"id":"c1","title":"Gate","status":"in_progress"}]}`, fault.Forbidden, "")
	expect("todo_clear", `{}`, "", "_No todos yet._")
}
