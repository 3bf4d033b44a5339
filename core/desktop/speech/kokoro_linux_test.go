package speech

import (
	"encoding/json"
	"errors"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"deskbridge/core/desktop/desktoptest"
)

// Every server in this file is a stand-in on an ephemeral loopback port. No Kokoro model runs.

type fields = map[string]string

type standInServer struct {
	*httptest.Server
	mu       sync.Mutex
	received []fields // the requests that carried text
}

// serve answers by ServeMux patterns.
func serve(t *testing.T, routes map[string]http.HandlerFunc) *standInServer {
	mux := http.NewServeMux()
	for pattern, handler := range routes {
		mux.Handle(pattern, handler)
	}
	s := new(standInServer)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request fields
		if json.NewDecoder(r.Body).Decode(&request) == nil && request["text"]+request["input"] != "" {
			s.mu.Lock()
			s.received = append(s.received, request)
			s.mu.Unlock()
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *standInServer) requests() []fields {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.received)
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

var (
	healthy = answer(http.StatusOK, `{"status":"ok"}`)
	played  = answer(http.StatusOK, `{"duration_ms":20}`)
	beeped  = answer(http.StatusOK, string(desktoptest.Tone(600, 0.4, 200*time.Millisecond)))
)

// unreachable is the address of a server that has gone.
func unreachable(t *testing.T) string {
	s := serve(t, nil)
	s.Close()
	return s.URL
}

func TestOpenAIFormIsPlayedByUs(t *testing.T) {
	kokoro := serve(t, map[string]http.HandlerFunc{"GET /health": healthy, "POST " + openAIRoute: beeped})
	speaker, server := startSpeaker(t, unreachable(t), kokoro.URL)
	recorder := server.Record()
	result := speak(t, speaker, Utterance{Text: "你好", Voice: male, Volume: 0.5})
	if want := (Result{Engine: "Kokoro", Duration: 200 * time.Millisecond}); result != want {
		t.Errorf("got %+v", result)
	}
	if level := recorder.Stop().Level(600); math.Abs(level-0.2) > 0.01 {
		t.Errorf("heard at %.3f", level)
	}
	if diff := cmp.Diff([]fields{{"model": "kokoro", "input": "你好", "voice": "zm_yunxi", "response_format": "wav"}}, kokoro.requests()); diff != "" {
		t.Error(diff)
	}
}

func TestSelfPlayingFormIsLeftToPlay(t *testing.T) {
	kokoro := serve(t, map[string]http.HandlerFunc{"GET /health": healthy, "POST " + selfPlayingRoute: played})
	speaker, server := startSpeaker(t)
	recorder := server.Record()
	result := speak(t, speaker, Utterance{Text: "Done", Volume: 0.5, KokoroURL: kokoro.URL})
	if result.Engine != "Kokoro" || result.Duration != 20*time.Millisecond || !strings.Contains(result.Note, "its own volume") {
		t.Errorf("got %+v", result)
	}
	speak(t, speaker, Utterance{Text: "Go", Volume: 0, KokoroURL: kokoro.URL})
	if diff := cmp.Diff([]fields{{"text": "Done", "lang": "en"}}, kokoro.requests()); diff != "" {
		t.Error(diff)
	}
	if heard := recorder.Stop(); len(heard) > 0 {
		t.Errorf("we played %v as well", heard.Duration())
	}
}

func TestFormIsDetectedWithoutSendingText(t *testing.T) {
	notFound, badRequest := answer(http.StatusNotFound, ""), answer(http.StatusBadRequest, "")
	for _, c := range []struct {
		name, want string
		routes     map[string]http.HandlerFunc
	}{
		{"lists voices", openAIRoute, map[string]http.HandlerFunc{"/health": healthy, "/v1/audio/voices": answer(http.StatusOK, `{"voices":["af_heart"]}`)}},
		{"OpenAI route alone", openAIRoute, map[string]http.HandlerFunc{"POST " + openAIRoute: beeped}},
		{"plain OpenAI server", openAIRoute, map[string]http.HandlerFunc{"/": notFound, "POST " + openAIRoute: badRequest}},
		{"plain player, strict", selfPlayingRoute, map[string]http.HandlerFunc{"/": notFound, "/health": healthy, "POST " + selfPlayingRoute: badRequest}},
		{"plain player, lenient", selfPlayingRoute, map[string]http.HandlerFunc{"/": notFound, "/health": healthy, "POST " + selfPlayingRoute: played}},
		{"healthy stranger", "", map[string]http.HandlerFunc{"/health": healthy}},
		{"web app", "", map[string]http.HandlerFunc{"/": answer(http.StatusOK, "<html>")}},
		{"refuses every request", "", map[string]http.HandlerFunc{"/": badRequest}},
		{"refuses every method", "", map[string]http.HandlerFunc{"/": answer(http.StatusMethodNotAllowed, "")}},
	} {
		stand := serve(t, c.routes)
		server, err := parseKokoroURL(stand.URL + "/v1/")
		if err != nil {
			t.Fatal(err)
		}
		route, err := server.findRoute(t.Context())
		if route != c.want || errors.Is(err, errNotSpeechServer) != (c.want == "") || len(stand.requests()) > 0 {
			t.Errorf("%s: route %q, %v, after sending %v", c.name, route, err, stand.requests())
		}
	}
}

func TestSystemVoiceTakesOverAndSaysWhy(t *testing.T) {
	speaker, _ := startSpeaker(t)
	elsewhere := serve(t, map[string]http.HandlerFunc{"/": beeped})
	stranger := serve(t, map[string]http.HandlerFunc{"/health": healthy})
	openAI := func(handler http.HandlerFunc) string {
		return serve(t, map[string]http.HandlerFunc{"POST " + openAIRoute: handler}).URL
	}
	for want, url := range map[string]string{
		"not a speech server": stranger.URL,
		"answered 500":        openAI(answer(http.StatusInternalServerError, "")),
		"answered 307":        openAI(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP),
		"not WAV":             openAI(healthy),
		"did not answer":      serve(t, map[string]http.HandlerFunc{"/": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }}).URL,
		"must look like":      "localhost:8880",
	} {
		if result := speak(t, speaker, Utterance{Text: "a", Volume: 1, KokoroURL: url}); result.Engine != "espeak-ng" || !strings.Contains(result.Note, want) {
			t.Errorf("got %+v, want a note with %q", result, want)
		}
	}
	if leaked := append(stranger.requests(), elsewhere.requests()...); len(leaked) > 0 {
		t.Errorf("the text went astray: %v", leaked)
	}
}

func TestAbsentServerIsNotedOnlyIfItWasAskedFor(t *testing.T) {
	speaker, _ := startSpeaker(t, unreachable(t))
	if note := speak(t, speaker, Utterance{Text: "a"}).Note; note != "" {
		t.Errorf("at a usual address: %q", note)
	}
	if note := speak(t, speaker, Utterance{Text: "a", KokoroURL: unreachable(t)}).Note; !strings.Contains(note, "nothing listens") {
		t.Errorf("at a given address: %q", note)
	}
}

func TestUtterancesWaitInABoundedQueue(t *testing.T) {
	release := make(chan struct{})
	kokoro := serve(t, map[string]http.HandlerFunc{"GET /health": healthy, "POST " + selfPlayingRoute: func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
		case <-r.Context().Done():
		}
		played(w, r)
	}})
	speaker, _ := startSpeaker(t, kokoro.URL)
	var speakers errgroup.Group
	var want []fields
	for i := range maxQueued {
		text := string(rune('a' + i))
		want = append(want, fields{"text": text, "lang": english})
		speakers.Go(func() error {
			_, err := speaker.Speak(t.Context(), Utterance{Text: text, Volume: 1})
			return err
		})
		desktoptest.Eventually(t, text+" to be queued", func() bool { return speaker.queue.length() == i+1 && len(kokoro.requests()) > 0 })
	}
	if _, err := speaker.Speak(t.Context(), Utterance{Text: "one too many", Volume: 1}); !errors.Is(err, ErrBusy) {
		t.Errorf("with a full queue: %v", err)
	}
	if requests := kokoro.requests(); len(requests) != 1 {
		t.Errorf("spoken at once: %v", requests)
	}
	close(release)
	if err := speakers.Wait(); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, kokoro.requests()); diff != "" {
		t.Error(diff)
	}
}
