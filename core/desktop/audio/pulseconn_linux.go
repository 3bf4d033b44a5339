package audio

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"github.com/jfreymuth/pulse/proto"
)

const handshakeTimeout = 2 * time.Second

// connectPulse opens a connection that lasts until ctx ends. It stands in for proto.Connect,
// which starts reading before a callback can be set and panics if the server hangs up then.
func connectPulse(ctx context.Context, onEvent func(any)) (*proto.Client, error) {
	err := errors.New("PULSE_SERVER names no server for this machine")
	for _, server := range pulseServers() {
		var client *proto.Client
		if client, err = server.connect(ctx, onEvent); err == nil {
			return client, nil
		}
	}
	return nil, err
}

func (s pulseServer) connect(ctx context.Context, onEvent func(any)) (*proto.Client, error) {
	deadline := time.Now().Add(handshakeTimeout)
	conn, err := (&net.Dialer{Deadline: deadline}).DialContext(ctx, s.network, s.address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	if err := conn.SetDeadline(deadline); err != nil {
		return nil, err
	}
	greeted := make(chan struct{})
	client := &proto.Client{Callback: func(event any) {
		select {
		case <-greeted:
			onEvent(event)
		default: // A server that hangs up now must not spoil the attempt at the next one.
		}
	}}
	// Closing conn ends a request; the library's own timeout would cut a long drain short.
	client.SetTimeout(2 * MaxDuration)
	client.Open(&packetFilter{Writer: conn, source: bufio.NewReader(conn), lost: func() { client.Callback(&proto.ConnectionClosed{}) }})
	if err := greet(client); err != nil {
		_ = conn.Close()
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return nil, fmt.Errorf("%s did not answer within %v", s.address, handshakeTimeout)
		}
		return nil, fmt.Errorf("%s: %w", s.address, err)
	}
	close(greeted)
	return client, conn.SetDeadline(time.Time{})
}

func greet(client *proto.Client) error {
	var server proto.AuthReply
	if err := client.Request(&proto.Auth{Version: client.Version(), Cookie: pulseCookie()}, &server); err != nil {
		return err
	}
	client.SetVersion(server.Version)
	name := proto.PropList{"application.name": proto.PropListString("Deskbridge")}
	return client.Request(&proto.SetClientName{Props: name}, &proto.SetClientNameReply{})
}

// packetFilter passes on only the packets that playback needs, because the library prints
// any opcode that it does not know to stdout.
type packetFilter struct {
	io.Writer
	source  *bufio.Reader
	pending []byte
	// lost reports any read error; the library reports a clean end but not a reset.
	lost func()
}

const (
	packetHeaderSize = 20
	opcodeOffset     = packetHeaderSize + 1
	minPacketBody    = 10
	maxPacketBody    = 1 << 16
)

func (f *packetFilter) Read(p []byte) (int, error) {
	for len(f.pending) == 0 {
		packet, err := f.readPacket()
		if err != nil {
			f.lost()
			return 0, err
		}
		switch binary.BigEndian.Uint32(packet[opcodeOffset:]) {
		case proto.OpError, proto.OpReply, proto.OpRequest, proto.OpStarted, proto.OpPlaybackStreamKilled:
			f.pending = packet
		}
	}
	n := copy(p, f.pending)
	f.pending = f.pending[n:]
	return n, nil
}

func (f *packetFilter) readPacket() ([]byte, error) {
	header, err := f.source.Peek(packetHeaderSize)
	if err != nil {
		return nil, err
	}
	size := binary.BigEndian.Uint32(header)
	if size < minPacketBody || size > maxPacketBody {
		return nil, errors.New("it does not speak the PulseAudio protocol")
	}
	packet := make([]byte, packetHeaderSize+size)
	_, err = io.ReadFull(f.source, packet)
	return packet, err
}
