// Package access decides who a request comes from: it keeps the tokens, and checks Host and Origin.
package access

import "deskbridge/core/paths"

// Kind is what a client proved about itself.
type Kind int

const (
	// Tokenless clients reach only what the person approves.
	Tokenless Kind = iota
	// MachineToken reaches everything.
	MachineToken
	// HostToken reaches alerts and one remote host's windows.
	HostToken
)

// Credential identifies a caller.
type Credential struct {
	Kind Kind
	Host paths.Host // set for HostToken

	token string // makes a reissued token a new credential, which cannot enter the old one's sessions
}

// String describes the credential without its secret.
func (c Credential) String() string {
	switch c.Kind {
	case MachineToken:
		return "this machine's token"
	case HostToken:
		return "the token of " + c.Host.Label()
	default:
		return "no token"
	}
}

// GoString keeps the token out of a %#v.
func (c Credential) GoString() string { return c.String() }
