package main

import (
	"io"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"deskbridge/core/home"
	"deskbridge/core/sidecar"
)

func sidecarCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "sidecar",
		Short: "Run as the editor extension's child, until stdin closes",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			// The extension reads the level, and its output channel adds the time and filters.
			slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelDebug})))
			homeDir, err := home.Dir()
			if err != nil {
				return err
			}
			stream := stdio{os.Stdin, os.Stdout}
			os.Stdout = os.Stderr // what a library prints must not land in the protocol
			return sidecar.Run(command.Context(), stream, product(), homeDir)
		},
	}
}

type stdio struct {
	io.Reader
	io.Writer
}

// Close leaves the files to the end of the process, since closing one can block while it is being read.
func (stdio) Close() error { return nil }
