package text

import "testing"

func TestWording(t *testing.T) {
	for _, c := range [][2]string{
		{Count(1, "error"), "1 error"}, {Count(0, "error"), "0 errors"},
		{Elide("京😀é", 3), "京😀é"}, {Elide("京😀éa", 3), "京😀…"}, {Elide("a", 0), "…"},
		{ElideMiddle("abcdefgh", 6), "ab…fgh"}, {ElideMiddle("abcdef", 6), "abcdef"},
		{OneLine(" a\r\n\tb\x1b\u202ec "), "a b c"},
		{List([]string{"a", "b"}, 2), "a, b"}, {List([]string{"a", "b", "c"}, 1), "a and 2 more"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
