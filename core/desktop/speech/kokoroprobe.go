package speech

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"
)

const probeTimeout = 2 * time.Second

var errNotSpeechServer = errors.New("it is not a speech server")

// findRoute learns which form of server this is without sending it any text. Both forms
// answer /health, and so do many unrelated programs.
func (k kokoroServer) findRoute(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	health, _, err := k.request(ctx, http.MethodGet, "/health", nil)
	if err != nil {
		return "", err
	}
	switch {
	// Where a server has both routes, ours is the player that honours volume and cancellation.
	case k.listsVoices(ctx):
		return openAIRoute, nil
	case health == http.StatusOK && k.serves(ctx, selfPlayingRoute):
		return selfPlayingRoute, nil
	case k.serves(ctx, openAIRoute):
		return openAIRoute, nil
	case ctx.Err() != nil:
		return "", errNoAnswer
	}
	return "", errNotSpeechServer
}

func (k kokoroServer) listsVoices(ctx context.Context) bool {
	status, body, err := k.request(ctx, http.MethodGet, "/v1/audio/voices", nil)
	var answer struct{ Voices []any }
	return err == nil && status == http.StatusOK && json.Unmarshal(body, &answer) == nil && len(answer.Voices) > 0
}

func (k kokoroServer) serves(ctx context.Context, route string) bool {
	// Frameworks tell a wrong method from a wrong path.
	status, _, err := k.request(ctx, http.MethodGet, route, nil)
	if err != nil || status == http.StatusMethodNotAllowed {
		return err == nil && k.rejectsUnknownPaths(ctx)
	}
	// Plainer servers do not, so they get a request with nothing to say.
	status, body, err := k.request(ctx, http.MethodPost, route, []byte(`{"text":"","input":""}`))
	if err != nil {
		return false
	}
	if status == http.StatusOK {
		_, spoke := spokenDuration(body)
		return spoke || bytes.HasPrefix(body, []byte("RIFF"))
	}
	return (status == http.StatusBadRequest || status == http.StatusUnprocessableEntity) && k.rejectsUnknownPaths(ctx)
}

// rejectsUnknownPaths is false for a server that makes the same complaint about every path.
func (k kokoroServer) rejectsUnknownPaths(ctx context.Context) bool {
	status, _, err := k.request(ctx, http.MethodGet, "/no-such-route", nil)
	return err == nil && (status == http.StatusNotFound || status == http.StatusNotImplemented)
}
