package server

import (
	"context"
	"io"
	"net/http"
	"sync"
	"time"
)

const (
	// heartbeatInterval keeps a quiet stream open: Node's fetch drops one after five silent minutes.
	heartbeatInterval = 20 * time.Second
	// writeTimeout frees the calls of a client that has stopped reading.
	writeTimeout = 30 * time.Second
)

// eventStream lets heartbeats share a response with the SDK, and shuts both out once the handler has returned.
type eventStream struct {
	http.ResponseWriter
	controller *http.ResponseController

	mu     sync.Mutex
	closed bool
}

func newEventStream(w http.ResponseWriter) *eventStream {
	return &eventStream{ResponseWriter: w, controller: http.NewResponseController(w)}
}

// Write sends one whole event.
func (s *eventStream) Write(event []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return 0, io.ErrClosedPipe
	}
	_ = s.controller.SetWriteDeadline(time.Now().Add(writeTimeout))
	written, err := s.ResponseWriter.Write(event)
	if err != nil {
		return written, err
	}
	return written, s.controller.Flush()
}

// Flush is how the SDK sends the headers of a stream that has no event yet.
func (s *eventStream) Flush() { _, _ = s.Write(nil) }

func (s *eventStream) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
}

// keepAlive sends comments until ctx ends, the client stops taking them, or it is no longer welcome.
func (s *eventStream) keepAlive(ctx context.Context, welcome func() bool) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(heartbeatInterval):
		}
		if _, err := s.Write([]byte(":\n\n")); err != nil || !welcome() {
			return
		}
	}
}
