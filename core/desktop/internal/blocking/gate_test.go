package blocking

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestHungCallHoldsTheGateButNotItsCallers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var gate Gate
		entered, release := make(chan struct{}, 3), make(chan struct{})
		call := func() error {
			entered <- struct{}{}
			<-release
			return nil
		}
		for range 2 {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			if err := gate.Do(ctx, call); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("while hung: %v", err)
			}
			cancel()
		}
		close(release)
		if err := gate.Do(t.Context(), call); err != nil || len(entered) != 2 {
			t.Errorf("afterwards: %v, with %d calls run", err, len(entered))
		}
	})
}

func TestPanicBecomesAnError(t *testing.T) {
	var gate Gate
	if err := gate.Do(t.Context(), func() error { panic("boom") }); err == nil || !strings.Contains(err.Error(), "boom") {
		t.Errorf("got %v", err)
	}
}
