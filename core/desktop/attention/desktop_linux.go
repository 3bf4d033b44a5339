package attention

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

const (
	clientList       = "_NET_CLIENT_LIST"
	activeWindow     = "_NET_ACTIVE_WINDOW"
	utf8Title        = "_NET_WM_NAME"
	legacyTitle      = "WM_NAME"
	ownerPID         = "_NET_WM_PID"
	windowState      = "_NET_WM_STATE"
	demandsAttention = "_NET_WM_STATE_DEMANDS_ATTENTION"

	addState          = 1
	sourceApplication = 1
	maxPropertyWords  = 4096
	confirmInterval   = 10 * time.Millisecond
)

type x11 struct {
	conn  *xgb.Conn
	root  xproto.Window
	atoms map[string]xproto.Atom
}

var silenceXGB = sync.OnceFunc(func() { xgb.Logger.SetOutput(io.Discard) })

func openDesktop() (desktop, error) {
	if os.Getenv("DISPLAY") == "" {
		return nil, ErrUnsupported
	}
	silenceXGB()
	conn, err := xgb.NewConn()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnsupported, err)
	}
	x := &x11{conn: conn, root: xproto.Setup(conn).DefaultScreen(conn).Root, atoms: map[string]xproto.Atom{}}
	for _, name := range []string{clientList, activeWindow, utf8Title, legacyTitle, ownerPID, windowState, demandsAttention} {
		reply, err := xproto.InternAtom(conn, false, uint16(len(name)), name).Reply()
		if err != nil {
			conn.Close()
			return nil, fmt.Errorf("the X server failed: %w", err)
		}
		x.atoms[name] = reply.Atom
	}
	return x, nil
}

func (x *x11) close() { x.conn.Close() }

func (x *x11) survey() (scene, error) {
	s := scene{
		foreground: windowID(x.word(x.root, activeWindow)),
		ancestors:  ancestors(parentOf),
		partial:    os.Getenv("WAYLAND_DISPLAY") != "",
	}
	for _, id := range x.words(x.root, clientList) {
		window := xproto.Window(id)
		title := x.property(window, utf8Title)
		if len(title) == 0 {
			title = x.property(window, legacyTitle)
		}
		s.windows = append(s.windows, topLevel{id: windowID(id), pid: int(x.word(window, ownerPID)), title: string(title)})
	}
	return s, nil
}

func (x *x11) flash(ctx context.Context, id windowID, _ int) error {
	window, state := xproto.Window(id), uint32(x.atoms[demandsAttention])
	request := xproto.ClientMessageEvent{
		Format: 32,
		Window: window,
		Type:   x.atoms[windowState],
		Data:   xproto.ClientMessageDataUnionData32New([]uint32{addState, state, 0, sourceApplication, 0}),
	}
	const toWindowManager = xproto.EventMaskSubstructureRedirect | xproto.EventMaskSubstructureNotify
	if err := xproto.SendEventChecked(x.conn, false, x.root, toWindowManager, string(request.Bytes())).Check(); err != nil {
		return fmt.Errorf("the X server refused the attention hint: %w", err)
	}
	for !slices.Contains(x.words(window, windowState), state) {
		select {
		case <-time.After(confirmInterval):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// property is empty for a window that has closed since it was listed.
func (x *x11) property(window xproto.Window, name string) []byte {
	reply, err := xproto.GetProperty(x.conn, false, window, x.atoms[name], xproto.GetPropertyTypeAny, 0, maxPropertyWords).Reply()
	if err != nil || reply == nil {
		return nil
	}
	return reply.Value
}

func (x *x11) words(window xproto.Window, name string) []uint32 {
	var words []uint32
	for value := x.property(window, name); len(value) >= 4; value = value[4:] {
		words = append(words, xgb.Get32(value))
	}
	return words
}

func (x *x11) word(window xproto.Window, name string) uint32 {
	if words := x.words(window, name); len(words) > 0 {
		return words[0]
	}
	return 0
}

func parentOf(pid int) int {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	// The state and the parent follow the command name, which may itself hold brackets.
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) < 2 {
		return 0
	}
	parent, _ := strconv.Atoi(string(fields[1]))
	return parent
}
