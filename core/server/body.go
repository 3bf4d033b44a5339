package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"time"
)

const bodyTimeout = 60 * time.Second

// readBody buffers a JSON body, so that both transports refuse a bad one alike and say why.
// It reports false once it has refused.
func readBody(w http.ResponseWriter, request *http.Request) bool {
	refuse := func(status int, reason string) bool {
		http.Error(w, reason, status)
		return false
	}
	if kind, _, _ := mime.ParseMediaType(request.Header.Get("Content-Type")); kind != "application/json" {
		return refuse(http.StatusUnsupportedMediaType, "the Content-Type must be application/json")
	}
	tooLarge := fmt.Sprintf("the body is over the limit of %d MiB", MaxBody>>20)
	if request.ContentLength > MaxBody {
		return refuse(http.StatusRequestEntityTooLarge, tooLarge)
	}

	controller := http.NewResponseController(w)
	_ = controller.SetReadDeadline(time.Now().Add(bodyTimeout))
	body, err := io.ReadAll(http.MaxBytesReader(w, request.Body, MaxBody))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return refuse(http.StatusRequestEntityTooLarge, tooLarge)
	}
	if err != nil {
		return refuse(http.StatusBadRequest, "the body did not arrive: "+err.Error())
	}
	_ = controller.SetReadDeadline(time.Time{})

	if err := json.Unmarshal(body, new(json.RawMessage)); err != nil {
		return refuse(http.StatusBadRequest, "the body is not JSON: "+err.Error())
	}
	request.Body = io.NopCloser(bytes.NewReader(body))
	return true
}
