package access

import (
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Origins keeps web pages out. A page can reach a local port directly, which Origin and Sec-Fetch-Site reveal, or
// by pointing its own domain name at it, which Host reveals.
type Origins struct {
	// AnyAddress accepts every IP address as Host, for a listener that other machines reach.
	AnyAddress bool
	// Names are accepted as Host beside localhost.
	Names []string
}

// Check refuses a request that is addressed to a foreign name or sent by a foreign page.
func (o Origins) Check(request *http.Request) error {
	// The port is left unchecked, since a tunnel may change it.
	if name := (&url.URL{Host: request.Host}).Hostname(); !o.accepts(name) {
		return fmt.Errorf("the Host %q is not this server's: use 127.0.0.1, or add the name with --allow-hosts", name)
	}
	for _, origin := range request.Header.Values("Origin") {
		if !strings.EqualFold(origin, "http://"+request.Host) {
			return fmt.Errorf("the Origin %q is foreign: web pages may not call this server", origin)
		}
	}
	if site := request.Header.Get("Sec-Fetch-Site"); site != "" && site != "none" && site != "same-origin" {
		return errors.New("the request comes from another site: web pages may not call this server")
	}
	return nil
}

func (o Origins) accepts(name string) bool {
	if address, err := netip.ParseAddr(name); err == nil && (o.AnyAddress || address.IsLoopback()) {
		return true
	}
	matches := func(known string) bool { return strings.EqualFold(name, known) }
	return matches("localhost") || slices.ContainsFunc(o.Names, matches)
}
