package sources_test

import (
	"encoding/base64"
	"encoding/csv"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/cairn-app/cairn/backend/board"
	"github.com/cairn-app/cairn/backend/fault"
	"github.com/cairn-app/cairn/backend/sources"
)

func TestAnExportedBoardReadsBack(t *testing.T) {
	w := open(t)
	add := func(status string, set params) int64 {
		return call[board.Card](w, "card.add", params{"status": status, "set": set}).Key
	}
	first := add("todo", params{
		"title": `=HYPERLINK("x") 买菜`, "description": "- [ ] not a card\n```\n@code", "objective": "+1", "plan": []string{"a", "b"},
		"criteria": []params{{"text": "c", "met": true}}, "priority": 3, "labels": []string{"x", "y"}, "due": "2027-03-04T09:30", "notes": "'=n",
	})
	add("done", params{"title": "-2", "waitsFor": []int64{first}})
	add("rejected", params{"title": "＝3"})
	want := w.cards(board.UserTasks)
	for _, as := range []string{"csv", "json", "markdown"} {
		file := call[sources.Exported](w, "export.board", params{"format": as})
		other := open(t)
		result := call[sources.ImportResult](other, "import.run", params{"name": file.Name, "content": file.Content})
		got := other.cards(inbox)
		if len(got) != len(want) || result.ProblemCount > 0 {
			t.Fatalf("%s: %+v", as, result)
		}
		for i := range want {
			same := got[i].Title == want[i].Title && got[i].Status == want[i].Status && got[i].Due == want[i].Due
			if !same || as != "markdown" && !reflect.DeepEqual(got[i].Fields, want[i].Fields) {
				t.Errorf("%s:\n got %+v\nwant %+v", as, got[i].Fields, want[i].Fields)
			}
		}
	}

	data, _ := base64.StdEncoding.DecodeString(call[sources.Exported](w, "export.board", params{"format": "csv"}).Content)
	rows, err := csv.NewReader(strings.NewReader(string(data))).ReadAll()
	must(t, err)
	for _, row := range rows {
		for _, cell := range row {
			if strings.IndexAny(cell, "=+-@＝\t\r") == 0 {
				t.Errorf("%q is a formula", cell)
			}
		}
	}
}

func TestMarkdownSaysThatACardRepeats(t *testing.T) {
	w := open(t)
	call[board.Card](w, "card.add", params{"set": params{"title": "Bins", "recurrence": "every 2 weeks"}})
	page, _ := base64.StdEncoding.DecodeString(call[sources.Exported](w, "export.board", params{"format": "markdown"}).Content)
	if !strings.Contains(string(page), "\n  - Repeats: every 2 weeks\n") {
		t.Errorf("got %s", page)
	}
}

func TestAnExportReplacesNothingUnasked(t *testing.T) {
	w := open(t)
	taken := w.file("taken.csv", "mine")
	w.refuses(fault.Conflict, "export.board", params{"format": "csv", "path": taken})
	w.refuses(fault.Conflict, "export.workspace", params{"path": filepath.Join(w.Dir, "cairn.db"), "overwrite": true})
	w.refuses(fault.Invalid, "export.board", params{"format": "pdf"})
	if file := call[sources.Exported](w, "export.board", params{"format": "csv", "path": taken, "overwrite": true}); file.Bytes < 20 {
		t.Errorf("wrote %+v", file)
	}
}
