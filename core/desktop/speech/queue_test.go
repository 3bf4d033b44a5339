package speech

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func (q *queue) length() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.tickets)
}

func TestGivingUpWhileWaitingPassesNoTurnOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var q queue
		leave, _ := q.await(t.Context())
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		results := make(chan error, 2)
		for _, ctx := range []context.Context{ctx, t.Context()} {
			go func() {
				_, err := q.await(ctx)
				results <- err
			}()
			synctest.Wait()
		}
		err := <-results
		synctest.Wait()
		if !errors.Is(err, context.DeadlineExceeded) || len(results) > 0 || q.length() != 2 {
			t.Fatalf("got %v, with %d more results and %d tickets", err, len(results), q.length())
		}
		leave()
		if err := <-results; err != nil {
			t.Error(err)
		}
	})
}
