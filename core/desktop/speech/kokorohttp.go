package speech

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"deskbridge/core/desktop/audio"
)

var (
	errNothingListens = errors.New("nothing listens there")
	errNoAnswer       = errors.New("it did not answer in time")
)

// kokoroClient follows no redirect, which could carry the text anywhere.
// ProxyFromEnvironment leaves loopback addresses alone.
var kokoroClient = &http.Client{
	Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

type kokoroServer struct{ base *url.URL }

// parseKokoroURL takes the server's root, an OpenAI base URL or the address of either route.
func parseKokoroURL(address string) (kokoroServer, error) {
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || (base.Scheme != "http" && base.Scheme != "https") {
		return kokoroServer{}, errors.New("its address must look like http://127.0.0.1:8880")
	}
	for _, suffix := range []string{"/", selfPlayingRoute, openAIRoute, "/v1"} {
		base.Path = strings.TrimSuffix(base.Path, suffix)
	}
	return kokoroServer{base}, nil
}

func (k kokoroServer) post(ctx context.Context, route string, fields map[string]string) ([]byte, error) {
	request, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	status, body, err := k.request(ctx, http.MethodPost, route, request)
	if err == nil && status != http.StatusOK {
		err = fmt.Errorf("it answered %d %s", status, http.StatusText(status))
	}
	return body, err
}

func (k kokoroServer) request(ctx context.Context, method, route string, payload []byte) (status int, body []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, method, k.base.JoinPath(route).String(), bytes.NewReader(payload))
	if err != nil {
		return 0, nil, err
	}
	if payload != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := kokoroClient.Do(request)
	if err != nil {
		return 0, nil, explain(err)
	}
	defer func() { _ = response.Body.Close() }()
	// One byte over the limit lets the decoder refuse the file as too large.
	body, err = io.ReadAll(io.LimitReader(response.Body, audio.MaxBytes+1))
	return response.StatusCode, body, explain(err)
}

// explain shortens a transport error and leaves out the URL, which may hold a key.
func explain(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errNoAnswer
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return errNothingListens
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}
