package cluster

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strconv"
	"strings"

	"github.com/nats-io/nats-server/v2/server"

	"alquerque/internal/atomicfile"
	"alquerque/internal/outdir"
)

// ServeOptions describes an embedded NATS server.
type ServeOptions struct {
	// Listen is HOST:PORT. Port 0 takes a free one. Empty means [DefaultAddress].
	Listen string
	// Store is the folder for JetStream's files. Empty means a temporary one.
	Store string
	// Token is required of clients. It must be set unless the host is a loopback address.
	Token string
	// CertFile and KeyFile make TLS required.
	CertFile, KeyFile string
	// Ready, unless nil, is given the server's URL once it listens.
	Ready func(url string)
	// Log, unless nil, is given the server's warnings and errors, from several goroutines.
	Log func(string)
}

// Serve runs a NATS server with JetStream until ctx ends, and then returns the
// context's error.
func Serve(ctx context.Context, options ServeOptions) error {
	options.Ready, options.Log = orDiscard(options.Ready), orDiscard(options.Log)
	if options.Store == "" {
		dir, err := os.MkdirTemp("", "alquerque-cluster")
		if err != nil {
			return err
		}
		defer atomicfile.RemoveAll(dir)
		options.Store = dir
	}
	config, err := options.config()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(options.Store, 0o700); err != nil { // private, unlike other folders
		return err
	}
	lock, err := outdir.TryLock(options.Store)
	if err != nil {
		return err
	}
	defer lock.Close()
	s, err := server.NewServer(config)
	if err != nil {
		return err
	}
	log := serverLog{options.Log, make(chan error, 1)}
	s.SetLogger(log, false, false)
	s.Start()
	defer s.WaitForShutdown()
	defer s.Shutdown()
	for len(log.fatal) == 0 && ctx.Err() == nil {
		if s.ReadyForConnections(retryInterval) {
			options.Ready(s.ClientURL())
			break
		}
	}
	select {
	case err := <-log.fatal:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (o ServeOptions) config() (*server.Options, error) {
	host, portText, err := net.SplitHostPort(cmp.Or(o.Listen, DefaultAddress))
	port, portErr := strconv.ParseUint(portText, 10, 16)
	if err != nil || portErr != nil {
		return nil, fmt.Errorf("cannot listen on %.60q: write HOST:PORT, as in 127.0.0.1:4222", o.Listen)
	}
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	config := &server.Options{Host: host, Port: int(port), JetStream: true, StoreDir: o.Store, Authorization: o.Token, NoSigs: true}
	if port == 0 {
		config.Port = server.RANDOM_PORT
	}
	if (o.CertFile == "") != (o.KeyFile == "") {
		return nil, errors.New("TLS needs both a certificate and its key")
	}
	if o.CertFile != "" {
		certificate, err := tls.LoadX509KeyPair(o.CertFile, o.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("cannot load %s and %s: %w", o.CertFile, o.KeyFile, err)
		}
		config.TLSConfig = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
		config.TLSTimeout = requestTimeout.Seconds()
	}
	config.AuthTimeout = 2 * requestTimeout.Seconds()
	switch address, err := netip.ParseAddr(host); {
	case err == nil && address.IsLoopback():
	case o.Token == "":
		return nil, fmt.Errorf("other machines can reach %s, so the server needs a token: give --token-file, or listen on 127.0.0.1", o.Listen)
	case config.TLSConfig == nil:
		o.Log("Without --tls-cert, the token and the games cross the network unencrypted.")
	}
	return config, nil
}

// serverLog turns the server's fatal errors into a result, where its own logger would exit.
type serverLog struct {
	log   func(string)
	fatal chan error
}

func (l serverLog) Fatalf(format string, args ...any) {
	select {
	case l.fatal <- fmt.Errorf("the server cannot run: %s", fmt.Sprintf(format, args...)):
	default:
	}
}

func (l serverLog) Errorf(format string, args ...any) { l.log(printable(fmt.Sprintf(format, args...))) }
func (l serverLog) Warnf(format string, args ...any)  { l.Errorf(format, args...) }
func (serverLog) Noticef(string, ...any)              {}
func (serverLog) Debugf(string, ...any)               {}
func (serverLog) Tracef(string, ...any)               {}
