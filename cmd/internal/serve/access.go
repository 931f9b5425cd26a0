package serve

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"alquerque/cmd/internal/serve/refusal"
)

// DefaultAddress is on loopback, so that only this machine can connect.
const DefaultAddress = "127.0.0.1:8425"

// Listener is an open port.
type Listener struct {
	net.Listener
	// Host is the name or address that was asked for. It may be empty.
	Host string
}

// Listen opens HOST:PORT. Port 0 is any free port.
func Listen(address string) (Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if _, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil {
		return Listener{}, fmt.Errorf("%q is not an address to listen on: write HOST:PORT, such as %s", address, DefaultAddress)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return Listener{}, fmt.Errorf("%w (choose another address with --listen)", err)
	}
	return Listener{listener, host}, nil
}

// Loopback reports whether only this machine can connect.
func (l Listener) Loopback() bool { return l.Addr().(*net.TCPAddr).IP.IsLoopback() }

// URLs returns where the page is. On all interfaces, that is loopback and then each
// IPv4 address of the machine.
func (l Listener) URLs() []string {
	own := l.Addr().(*net.TCPAddr)
	url := func(ip net.IP) string { return "http://" + net.JoinHostPort(ip.String(), strconv.Itoa(own.Port)) + "/" }
	if !own.IP.IsUnspecified() {
		return []string{url(own.IP)}
	}
	urls := []string{url(net.IPv4(127, 0, 0, 1))}
	addresses, _ := net.InterfaceAddrs() // without them, loopback still works
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			urls = append(urls, url(network.IP))
		}
	}
	return urls
}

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
