package code

import (
	"context"
	"iter"
	"slices"

	"golang.org/x/sync/errgroup"
)

// concurrentQueries hides the time on the wire, and stays below the 10 hierarchies that VS Code remembers.
const concurrentQueries = 4

// mapConcurrently keeps the order, and stops at the first error.
func mapConcurrently[Item, Result any](ctx context.Context, items []Item, query func(context.Context, Item) (Result, error)) ([]Result, error) {
	results := make([]Result, len(items))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentQueries)
	for i, item := range items {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				results[i], err = query(ctx, item)
			}
			return err
		})
	}
	return results, group.Wait()
}

// filter copies the items that are wanted.
func filter[Item any](items []Item, wanted func(Item) bool) []Item {
	return slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return !wanted(item) })
}

// runs cuts a list wherever the key changes.
func runs[Item any, Key comparable](items []Item, key func(Item) Key) iter.Seq[[]Item] {
	return func(yield func([]Item) bool) {
		for start, end := 0, 1; start < len(items); end++ {
			if end == len(items) || key(items[end]) != key(items[start]) {
				if !yield(items[start:end]) {
					return
				}
				start = end
			}
		}
	}
}

func memoize[Key comparable, Value any](compute func(Key) Value) func(Key) Value {
	known := map[Key]Value{}
	return func(key Key) Value {
		value, ok := known[key]
		if !ok {
			value = compute(key)
			known[key] = value
		}
		return value
	}
}
