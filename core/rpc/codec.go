package rpc

import (
	"bufio"
	"encoding/json"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
)

// codec hands each result straight to its caller. jsonrpc2 would parse it five times over, which for a long list of
// references takes longer than all else that the core does.
type codec struct {
	jsonrpc2.VSCodeObjectCodec
	// results maps the id of each waiting call to the *json.RawMessage that takes its result.
	results *sync.Map
}

func (c codec) ReadObject(stream *bufio.Reader, into any) error {
	var message struct {
		ID     *jsonrpc2.ID    `json:"id,omitempty"`
		Method string          `json:"method,omitempty"`
		Params json.RawMessage `json:"params,omitempty"`
		Result json.RawMessage `json:"result,omitempty"`
		Error  json.RawMessage `json:"error,omitempty"`
	}
	if err := c.VSCodeObjectCodec.ReadObject(stream, &message); err != nil {
		return err
	}
	if message.ID != nil && message.Result != nil {
		if slot, waiting := c.results.LoadAndDelete(*message.ID); waiting {
			*slot.(*json.RawMessage) = message.Result
		}
		message.Result = json.RawMessage("null")
	}
	envelope, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return json.Unmarshal(envelope, into)
}
