package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"alquerque/internal/textfile"
	"alquerque/selfplay/cluster"
)

func init() {
	command := &cobra.Command{
		Use:   "cluster",
		Short: "Share games among many machines, through NATS JetStream",
		Long: `Share games among many machines. Start one server, a worker on each machine, and
give --nats URL to any command that plays games. With node limits the games are
those of a local run. Workers, the server and the command may each be killed and
started again.`,
		Example: `  alquerque cluster serve --listen 127.0.0.1:4222 --store queue &
  alquerque cluster work --nats nats://127.0.0.1:4222 &
  alquerque selfplay --games 10000 --nats nats://127.0.0.1:4222 --out games`,
	}
	command.AddCommand(clusterServeCommand(), clusterWorkCommand())
	register(jobData, command)
}

const tokenVariable = "ALQUERQUE_NATS_TOKEN"

const tokenUsage = "`FILE` with the server's token (default $" + tokenVariable + ")"

// environmentToken takes the token out of the environment, so that the engines
// that this process starts do not inherit it.
var environmentToken = sync.OnceValue(func() string {
	defer os.Unsetenv(tokenVariable)
	return strings.TrimSpace(os.Getenv(tokenVariable))
})

// readToken returns the token in a file or, if path is empty, in the environment.
func readToken(path string) (string, error) {
	const limit = 16 << 10
	token := environmentToken()
	if path == "" {
		return token, nil
	}
	text, err := textfile.Read(path, limit)
	if err != nil {
		return "", err
	}
	words := strings.Fields(string(text))
	if len(words) != 1 {
		return "", fmt.Errorf("%s must hold the token and nothing else, but has %d words", path, len(words))
	}
	return words[0], nil
}

// natsFlags say how to reach a server.
type natsFlags struct{ url, tokenFile, caFile string }

func (f *natsFlags) addTo(command *cobra.Command, usage string) {
	command.Flags().StringVar(&f.url, "nats", "", usage)
	command.Flags().StringVar(&f.tokenFile, "token-file", "", tokenUsage)
	command.Flags().StringVar(&f.caFile, "tls-ca", "", "`FILE` with the certificate that signed the server's (default the system's)")
}

func (f *natsFlags) access() (cluster.Access, error) {
	if f.url == "" {
		return cluster.Access{}, errors.New("--nats is empty: write nats://HOST:PORT or tls://HOST:PORT")
	}
	token, err := readToken(f.tokenFile)
	return cluster.Access{URL: f.url, Token: token, CAFile: f.caFile}, err
}

func logLine(line string) { notef("%s", line) }

func clusterServeCommand() *cobra.Command {
	options := cluster.ServeOptions{Log: logLine, Ready: func(url string) { fmt.Fprintln(stdout, url) }}
	var tokenFile string
	command := &cobra.Command{
		Use:   "serve --store DIR",
		Short: "Run a NATS server for workers and commands to meet at",
		Long: `Run a NATS server with JetStream, and print its URL. An address that other
machines can reach needs a token.`,
		Example: `  alquerque cluster serve --store queue
  alquerque cluster serve --listen 0.0.0.0:4222 --store queue --token-file token --tls-cert cert.pem --tls-key key.pem`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if options.Token, err = readToken(tokenFile); err != nil {
				return err
			}
			return cluster.Serve(command.Context(), options)
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.Listen, "listen", cluster.DefaultAddress, "`HOST:PORT` to listen on; port 0 takes a free one")
	addRequiredFlag(command, &options.Store, "store", "`DIR` for the queues")
	flags.StringVar(&tokenFile, "token-file", "", tokenUsage)
	flags.StringVar(&options.CertFile, "tls-cert", "", "`FILE` with the server's certificate, in PEM")
	flags.StringVar(&options.KeyFile, "tls-key", "", "`FILE` with the certificate's key, in PEM")
	return command
}

func clusterWorkCommand() *cobra.Command {
	options := cluster.WorkOptions{Log: logLine}
	var server natsFlags
	var engines []string
	command := &cobra.Command{
		Use:   "work --nats URL",
		Short: "Play the games that commands send to a NATS server",
		Long: `Play games for every run at a server, until stopped. A run with another bench
signature refuses this worker.

A run cannot name a command or a path. A bot that is an external engine, or has
endgame tables, plays only where --engine or --tables offers the same.`,
		Example: `  alquerque cluster work --nats nats://127.0.0.1:4222
  alquerque cluster work --nats tls://queue.example:4222 --token-file token --engine ugi:cmd=./old,arg=engine`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if options.Server, err = server.access(); err != nil {
				return err
			}
			if options.Engines, err = parseBots(engines); err != nil {
				return err
			}
			return cluster.Work(command.Context(), options)
		},
	}
	server.addTo(command, "`URL` of the NATS server")
	addWorkersFlag(command, &options.Workers)
	command.Flags().StringArrayVar(&engines, "engine", nil, "a `BOT` of the kind ugi that runs may use; give it once for each")
	command.Flags().StringVar(&options.Tables, "tables", "", "`DIR` of endgame tables that runs may use")
	_ = command.MarkFlagRequired("nats")
	return command
}
