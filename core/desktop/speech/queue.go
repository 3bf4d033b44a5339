package speech

import (
	"context"
	"fmt"
	"slices"
	"sync"
)

// maxQueued counts the utterance that is being spoken too.
const maxQueued = 8

// ErrBusy means that too many utterances are waiting for their turn.
var ErrBusy = fmt.Errorf("%d utterances are queued already; try again when they have been spoken", maxQueued)

// A queue hands out turns in the order of arrival. The first ticket is always the closed one.
type queue struct {
	mu      sync.Mutex
	tickets []chan struct{}
}

// await returns when it is the caller's turn, which lasts until it calls leave.
func (q *queue) await(ctx context.Context) (leave func(), err error) {
	ticket, err := q.add()
	if err != nil {
		return nil, err
	}
	select {
	case <-ticket:
		return func() { q.remove(ticket) }, nil
	case <-ctx.Done():
		q.remove(ticket)
		return nil, ctx.Err()
	}
}

func (q *queue) add() (chan struct{}, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.tickets) == maxQueued {
		return nil, ErrBusy
	}
	ticket := make(chan struct{})
	if q.tickets = append(q.tickets, ticket); len(q.tickets) == 1 {
		close(ticket)
	}
	return ticket, nil
}

func (q *queue) remove(ticket chan struct{}) {
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.Index(q.tickets, ticket)
	if q.tickets = slices.Delete(q.tickets, i, i+1); i == 0 && len(q.tickets) > 0 {
		close(q.tickets[0])
	}
}
