package probe

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

//go:embed remote.bash
var remoteScript string

// Shell runs a Bash script on a host and gives what it wrote to the file $OUTPUT, even if time ran out first.
type Shell func(ctx context.Context, script string, env map[string]string, timeout time.Duration) (string, error)

// Remote probes a port on the host that shell reaches.
func Remote(ctx context.Context, shell Shell, host string, port int, ours Core) Finding {
	output, err := shell(ctx, remoteScript, map[string]string{
		"PORT": strconv.Itoa(port), "REQUEST": request,
		"PATIENCE": strconv.Itoa(int(patience.Seconds())), "MAX_REPLY": strconv.Itoa(maxReply),
	}, 4*patience)
	rest, started := strings.CutPrefix(output, "started\n")
	if err == nil && !started {
		err = errors.New("it wrote nothing")
	}
	if err != nil {
		return Finding{Untested, fmt.Sprintf("%s: the test could not run there (%v). It needs Bash and a trusted workspace. "+
			"Try this on the host: curl http://127.0.0.1:%d/health", host, err, port)}
	}
	// With no outcome, even connecting hung.
	outcome, reply, _ := strings.Cut(rest, "\n")
	seen := observation{refused: outcome == "refused", timedOut: outcome == "timeout" || outcome == "", reply: reply}
	verdict, finding := seen.judge(ours)
	return Finding{verdict, fmt.Sprintf("%s, port %d: %s", host, port, finding) + remedy(verdict, ours)}
}

func remedy(verdict Verdict, ours Core) string {
	switch verdict {
	case Refused:
		return " No tunnel is open: add the RemoteForward line from the setup page, and connect to the host again."
	case Hanging:
		return " An SSH session that died usually still has it: end that session's sshd on the host, and connect again."
	case Broken, Sibling:
		return fmt.Sprintf(" To reach this window, the RemoteForward line must end in 127.0.0.1:%d.", ours.Port)
	case Foreign:
		return " Set deskbridge.remotePort to a free port and follow the setup page again. If an agent has sent this host's token there, revoke it."
	default:
		return ""
	}
}
