package intel

import (
	"context"
	"crypto/rand"
	"os"
	"slices"
	"strings"

	"deskbridge/core/paths"
	"deskbridge/core/protocol"
)

// readOnly finds the files whose mode forbids writing. The editor does not tell modes, and root's writes ignore them.
func (c *Call) readOnly(ctx context.Context, files []paths.Path) map[paths.Path]bool {
	const ownerWrites = 0o200
	host, found := c.info().Host, map[paths.Path]bool{}
	if host == paths.Local {
		for _, file := range files {
			info, err := os.Stat(file.String())
			found[file] = err == nil && info.Mode().Perm()&ownerWrites == 0
		}
		return found
	}
	// Windows stops everyone.
	if c.writers.modesBind.Load() || !strings.HasPrefix(files[0].String(), "/") {
		return found
	}
	for batch := range slices.Chunk(files, readBatch) {
		user, locked, err := c.askHostForModes(ctx, host, batch)
		if err != nil {
			c.note("the remote host did not say which files are read-only, so only its own permission checks applied")
			break
		}
		for _, file := range batch {
			found[file] = slices.Contains(locked, file.String())
		}
		c.writers.modesBind.Store(user != "0")
	}
	return found
}

// modesScript writes the user's id, and then those of its arguments that their owner may not write.
const modesScript = `umask 077; set -C; { id -u; find -L "$@" -prune ! -perm -200; } >"$OUTPUT" 2>/dev/null; exit 0`

func (c *Call) askHostForModes(ctx context.Context, host paths.Host, files []paths.Path) (user string, locked []string, err error) {
	const timeoutMs = 10_000
	output, _ := paths.Absolute(host, "/tmp/deskbridge-"+rand.Text())
	args := []string{"-c", modesScript, "sh"}
	for _, file := range files {
		args = append(args, file.String())
	}
	answer, err := protocol.RunOnHost.Call(ctx, c.conn, protocol.HostCommand{
		Program: "/bin/sh", Args: args, Env: map[string]string{"OUTPUT": output.String()}, Output: output, TimeoutMs: timeoutMs,
	})
	lines := strings.Split(answer, "\n")
	return lines[0], lines[1:], err
}
