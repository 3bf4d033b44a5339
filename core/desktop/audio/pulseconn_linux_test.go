package audio

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/jfreymuth/pulse/proto"

	"deskbridge/sounds"
)

func TestServerThatHangsUpIsPassedOver(t *testing.T) {
	player, _ := startPlayer(t)
	listener, err := net.Listen("unix", filepath.Join(t.TempDir(), "s"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_, _ = conn.Read(make([]byte, 4096))
			_ = conn.Close()
		}
	}()
	working := os.Getenv("PULSE_SERVER")
	t.Setenv("PULSE_SERVER", listener.Addr().String())
	_, err = player.Play(t.Context(), BuiltIn(sounds.Default), 1)
	wantError(t, err, "cannot reach a sound server")

	t.Setenv("PULSE_SERVER", listener.Addr().String()+" "+working)
	finish(t, start(t, player, BuiltIn(sounds.Default), 1))
}

func TestOpcodesThatTheLibraryWouldPrintAreDropped(t *testing.T) {
	packet := func(opcode uint32) []byte {
		p := make([]byte, packetHeaderSize+minPacketBody)
		binary.BigEndian.PutUint32(p, minPacketBody)
		binary.BigEndian.PutUint32(p[opcodeOffset:], opcode)
		return p
	}
	sent := slices.Concat(packet(proto.OpExtension), packet(proto.OpReply), packet(999))
	got, err := io.ReadAll(&packetFilter{source: bufio.NewReader(bytes.NewReader(sent)), lost: func() {}})
	if err != nil || !bytes.Equal(got, packet(proto.OpReply)) {
		t.Errorf("got %x, %v", got, err)
	}
}

func TestParsePulseServers(t *testing.T) {
	host, _ := os.Hostname()
	got := parsePulseServers("/a unix:/b {elsewhere}unix:/c {" + host + "}unix:/d tcp:localhost tcp6:[::1] localhost:1")
	want := []pulseServer{{"unix", "/a"}, {"unix", "/b"}, {"unix", "/d"}, {"tcp", "localhost:4713"}, {"tcp6", "[::1]:4713"}, {"tcp", "localhost:1"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
