package server

import (
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

func TestQuietStreamBeatsUntilItsTokenIsRevoked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		response, revoked := httptest.NewRecorder(), time.Now().Add(50*time.Second)
		stream := newEventStream(response)
		stream.keepAlive(t.Context(), func() bool { return time.Now().Before(revoked) })
		stream.close()
		if _, err := stream.Write([]byte("late")); err == nil || response.Body.String() != ":\n\n:\n\n:\n\n" {
			t.Errorf("sent %q, %v", response.Body, err)
		}
	})
}

func TestDepthIgnoresBracketsInText(t *testing.T) {
	if got := depth([]byte(`{"a":"[[\"[[\\","b":[[1],[2]]}`)); got != 3 {
		t.Errorf("got %d", got)
	}
}
