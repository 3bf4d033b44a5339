package edit_test

import (
	"testing"

	"deskbridge/core/edit"
)

func TestCompare(t *testing.T) {
	diff := edit.Compare(decoded(t, "a\r\nb\nc\nd\ne\nf\n", "utf8"), decoded(t, "new\na\nb\nc\nd\nE\nf\n", "utf8"))
	for line, want := range []int{1, 2, 3, 4, 5, 6} {
		if got := diff.LineAfter(line); got != want {
			t.Errorf("line %d went to %d, want %d", line, got, want)
		}
	}
	const want = "@@ -1 +1,2 @@\n+new\n a\n@@ -4,3 +5,3 @@\n d\n-e\n+E\n f\n"
	if got, err := diff.Unified(); got != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestOnLines(t *testing.T) {
	file := decoded(t, "b=1\r\na=2\r\nc=3\r\n", "utf8")
	kept, separable := edit.OnLines(file.Text, edits(at(0, 0, 3, 0, "  b = 1\n  a = 2\n  c = 3\n")), 1, 1)
	if got, err := file.Splice(kept); !separable || err != nil || string(got.Bytes) != "b=1\r\n  a = 2\r\nc=3\r\n" {
		t.Errorf("got %q, %v, %v", got.Bytes, separable, err)
	}
	if kept, separable := edit.OnLines(file.Text, edits(at(0, 0, 3, 0, "a=2\nc=3\nb=1\n")), 0, 0); separable {
		t.Errorf("half of a move was kept: %v", kept)
	}
}
