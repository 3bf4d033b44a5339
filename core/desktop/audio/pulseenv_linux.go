package audio

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
)

const (
	pulsePort  = "4713"
	cookieSize = 256
)

type pulseServer struct{ network, address string }

func pulseServers() []pulseServer {
	if list := os.Getenv("PULSE_SERVER"); list != "" {
		return parsePulseServers(list)
	}
	runtimeDir := cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), fmt.Sprintf("/run/user/%d", os.Getuid()))
	return []pulseServer{{"unix", filepath.Join(runtimeDir, "pulse", "native")}}
}

// parsePulseServers reads PulseAudio's server string: addresses to try in turn, each perhaps
// restricted to one {machine}.
func parsePulseServers(list string) []pulseServer {
	var servers []pulseServer
	for entry := range strings.FieldsSeq(list) {
		if machine, address, ok := strings.Cut(entry, "}"); ok {
			if !isThisMachine(strings.TrimPrefix(machine, "{")) {
				continue
			}
			entry = address
		}
		server := pulseServer{"tcp", entry}
		switch scheme, address, _ := strings.Cut(entry, ":"); {
		case strings.HasPrefix(entry, "/"):
			server.network = "unix"
		case scheme == "unix", scheme == "tcp", scheme == "tcp4", scheme == "tcp6":
			server = pulseServer{scheme, address}
		}
		if _, _, err := net.SplitHostPort(server.address); err != nil && server.network != "unix" {
			server.address = net.JoinHostPort(strings.Trim(server.address, "[]"), pulsePort)
		}
		servers = append(servers, server)
	}
	return servers
}

func isThisMachine(name string) bool {
	host, _ := os.Hostname()
	id, _ := os.ReadFile("/etc/machine-id")
	return name == host || name == strings.TrimSpace(string(id))
}

// pulseCookie falls back to a blank cookie, which PipeWire and anonymous servers accept.
func pulseCookie() []byte {
	config, _ := os.UserConfigDir()
	home, _ := os.UserHomeDir()
	for _, path := range []string{os.Getenv("PULSE_COOKIE"), filepath.Join(config, "pulse", "cookie"), filepath.Join(home, ".pulse-cookie")} {
		if cookie, err := os.ReadFile(path); err == nil && len(cookie) == cookieSize {
			return cookie
		}
	}
	return make([]byte, cookieSize)
}
