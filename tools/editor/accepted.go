package editor

import (
	"context"
	"errors"
	"sync"

	"deskbridge/core/client"
	"deskbridge/core/paths"
	"deskbridge/core/position"
)

// acceptedPrefix makes get_buffer read an accepted proposal whose edits were too long for one answer.
// That text exists nowhere else once its tab has closed.
const acceptedPrefix = "accepted:"

type acceptedKey struct {
	client *client.Client
	file   paths.Path
}

var acceptedTexts sync.Map // acceptedKey to string

func keepAccepted(from *client.Client, file paths.Path, content string) {
	key := acceptedKey{from, file}
	if _, replaced := acceptedTexts.Swap(key, content); !replaced {
		context.AfterFunc(from.Lifetime, func() { acceptedTexts.Delete(key) })
	}
}

func recallAccepted(from *client.Client, file paths.Path) (*position.Text, error) {
	content, ok := acceptedTexts.Load(acceptedKey{from, file})
	if !ok {
		return nil, errors.New("this connection has no accepted text for that file: call open_diff again")
	}
	return position.NewText(content.(string)), nil
}
