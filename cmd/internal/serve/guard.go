package serve

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strings"

	"alquerque/cmd/internal/serve/refusal"
)

// hosts holds the names under which the server answers. Checking them stops a
// foreign site that points its own name at this machine.
type hosts map[string]bool

var hostPattern = regexp.MustCompile(`^[a-z0-9_.-]+$`)

func newHosts(names []string) (hosts, error) {
	h := hosts{"localhost": true}
	for _, given := range names {
		name := hostName(given)
		if _, err := netip.ParseAddr(name); err != nil && (!hostPattern.MatchString(name) || strings.Contains(given, "/")) {
			return nil, fmt.Errorf("%q is not a host name: write it as games.example.org, without a scheme or a wildcard", given)
		}
		h[name] = true
	}
	return h, nil
}

// hostName drops the port, which a tunnel or a container may change.
func hostName(hostPort string) string {
	if host, _, err := net.SplitHostPort(hostPort); err == nil {
		hostPort = host
	}
	return strings.TrimSuffix(strings.ToLower(strings.Trim(hostPort, "[]")), ".")
}

func (h hosts) answers(r *http.Request) bool {
	name := hostName(r.Host)
	asked, err := netip.ParseAddr(name)
	if err != nil || h[name] {
		return h[name]
	}
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return asked.IsLoopback() || ok && local.IP.Equal(asked.AsSlice())
}

// crossSite reports whether another site made the request, other than by a link to the page.
func crossSite(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		if from, err := url.Parse(origin); err != nil || !strings.EqualFold(from.Host, r.Host) {
			return true
		}
	}
	switch r.Header.Get("Sec-Fetch-Site") {
	case "", "none", "same-origin":
		return false
	}
	return r.URL.Path != "/" || r.Header.Get("Sec-Fetch-Mode") != "navigate"
}

func (h hosts) guard(next http.Handler) http.Handler {
	return route(func(w http.ResponseWriter, r *http.Request) error {
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		switch {
		case !h.answers(r):
			return refusal.New(refusal.Forbidden, "This server does not answer for the host %.80q. Its owner can add it with --allow-host.", hostName(r.Host))
		case crossSite(r):
			return refusal.New(refusal.Forbidden, "Requests from other origins are refused.")
		case r.ContentLength > maxBodyBytes:
			return errTooLarge
		}
		r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
		next.ServeHTTP(w, r)
		return nil
	})
}
