package scanning_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/amiroll/amiroll/internal/cli"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/loopback"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"amiroll": func() {
		env := term.System()
		env.Now = func() time.Time { return time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC) }
		os.Exit(cli.Run(context.Background(), env, os.Args[1:]))
	}})
}

var update = flag.Bool("update", false, "rewrite the outputs that scripts compare with")

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts", UpdateScripts: *update, Setup: writeProfiles,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "fits": fits},
	})
}

// writeProfiles serves the fleet twice. Each profile has an endpoint, so no call can leave this machine.
func writeProfiles(env *testscript.Env) error {
	var urls [2]string
	for i := range urls {
		var err error
		if urls[i], err = serve(env); err != nil {
			return err
		}
	}
	var profiles strings.Builder
	// The sandbox denies nothing to an outsider, so "limited" has the key of one of amiroll's functions.
	for _, p := range [][3]string{{"default", "test", urls[0]}, {"profile prod", "test", urls[0]}, {"profile limited", account.Control, urls[1]}} {
		fmt.Fprintf(&profiles, "[%s]\nregion = us-east-1\naws_access_key_id = %s\naws_secret_access_key = test\nendpoint_url = %s\n", p[0], p[1], p[2])
	}
	path := filepath.Join(env.WorkDir, "profiles")
	env.Vars = append(env.Vars, "AWS_CONFIG_FILE="+path, "AWS_EC2_METADATA_DISABLED=true", "COLUMNS=1000")
	return os.WriteFile(path, []byte(profiles.String()), 0o600)
}

func serve(env *testscript.Env) (url string, _ error) {
	given, err := scenario.Load("testdata/fleet.yaml")
	if err != nil {
		return "", err
	}
	simulated, err := account.New(given, account.Options{})
	if err != nil {
		return "", err
	}
	simulated.Gateway.Deny(transport.Denial{Actions: []string{"cloudformation:GetTemplate", "iam:*"}})
	listener, err := loopback.Listen("127.0.0.1:0")
	if err != nil {
		return "", err
	}
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- loopback.New(simulated, loopback.Clock{}).Serve(ctx, listener) }()
	env.Defer(func() {
		stop()
		<-stopped
		simulated.Close()
	})
	return "http://" + listener.Addr().String(), nil
}

// exits CODE COMMAND...
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// fits checks every line of the last output against COLUMNS.
func fits(ts *testscript.TestScript, _ bool, _ []string) {
	for line := range strings.Lines(ts.ReadFile("stdout")) {
		if width, err := strconv.Atoi(ts.Getenv("COLUMNS")); err != nil || utf8.RuneCountInString(line) > width+1 {
			ts.Fatalf("too wide: %s", line)
		}
	}
}
