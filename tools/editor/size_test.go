package editor_test

import (
	"encoding/json"
	"testing"

	"deskbridge/core/server"
	"deskbridge/tools/editor"
)

// A model pays for the list in every conversation.
func TestToolListStaysSmall(t *testing.T) {
	const budget = 3600
	total := 0
	for _, offered := range editor.Toolset.Tools {
		listed, err := json.Marshal(server.Describe(offered))
		if err != nil {
			t.Fatal(err)
		}
		total += len(listed) + len(",")
	}
	t.Logf("%d bytes", total)
	if total > budget {
		t.Errorf("the toolset takes %d bytes of tools/list, over its budget of %d", total, budget)
	}
}
