package paths

import (
	"encoding/hex"
	"encoding/json"
	"os"
	"strings"
)

// Host is a machine that holds files: this one, or the authority of a vscode-remote URI, such as "ssh-remote+box".
type Host string

// Local is the machine that the core runs on.
const Local Host = ""

// Label is the host's name as the person knows it.
func (h Host) Label() string {
	if h == Local {
		name, _ := os.Hostname()
		return strings.TrimSuffix(name, ".local")
	}
	if alias, ok := h.SSHAlias(); ok {
		return alias
	}
	kind, name, found := strings.Cut(string(h), "+")
	if _, err := hex.DecodeString(name); found && err != nil {
		return name
	}
	return kind
}

// SSHAlias is the name that the host has in the person's SSH config, if the editor reaches it by SSH.
func (h Host) SSHAlias() (string, bool) {
	target, ok := strings.CutPrefix(string(h), "ssh-remote+")
	if !ok {
		return "", false
	}
	// Remote-SSH hex-encodes a name that an authority cannot carry, such as one with capitals.
	var encoded struct{ HostName string }
	if text, err := hex.DecodeString(target); err == nil && json.Unmarshal(text, &encoded) == nil && encoded.HostName != "" {
		return encoded.HostName, true
	}
	return target[strings.LastIndex(target, "@")+1:], true
}
