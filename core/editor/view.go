package editor

import (
	"context"

	"deskbridge/core/protocol"
	"deskbridge/core/rpc"
	"deskbridge/core/workspace"
)

// view is the window's tabs and editors.
type view struct{ conn *rpc.Conn }

func (v view) State(ctx context.Context) (workspace.ViewState, error) {
	return protocol.GetView.Call(ctx, v.conn, protocol.None{})
}
