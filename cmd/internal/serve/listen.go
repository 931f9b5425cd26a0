package serve

import (
	"fmt"
	"net"
	"strconv"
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
