package code

import "fmt"

// page cuts a list, and gives the line that says how to get the rest, if there is any.
func page[Item any](items []Item, offset, size int) (shown []Item, more string) {
	start := min(offset, len(items))
	end := min(start+size, len(items))
	switch {
	case start == end && offset > 0:
		more = fmt.Sprintf("[There are only %d, so offset %d is past the end.]", len(items), offset)
	case end < len(items):
		more = fmt.Sprintf("\n[%d to %d of %d. Pass offset %d for more.]", start+1, end, len(items), end)
	}
	return items[start:end], more
}
