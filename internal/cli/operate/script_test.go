package operate_test

import (
	"cmp"
	"context"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/testscript"
	"mvdan.cc/sh/v3/shell"

	"github.com/amiroll/amiroll/internal/cli"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/sandbox"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/loopback"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

func TestMain(m *testing.M) {
	// With a reply, the command is at a terminal where a person types that.
	command := func(reply string) func() {
		return func() {
			env := term.System()
			env.Interactive, env.In = reply != "", strings.NewReader(reply)
			os.Exit(cli.Run(context.Background(), env, os.Args[1:]))
		}
	}
	testscript.Main(m, map[string]func(){"amiroll": command(""), "amiroll-saying-yes": command("Y\r\n"), "amiroll-saying-nothing": command("\n")})
}

var update = flag.Bool("update", false, "rewrite the outputs that scripts compare with")

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts", Setup: serve, UpdateScripts: *update,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"advance": advance, "clock": clock, "happen": happen, "serves": serves, "exits": exits, "await": await,
			"install": addInstall, "fits": fits, "paste": paste, "runbook": openRunbook, "next": runNext,
		},
	})
}

// install is one script's sandbox. Its clock stands still, but for advance and "clock runs".
type install struct {
	server  *loopback.Server
	url     string
	running atomic.Bool
	// steps are the runbook's commands that the script has yet to run.
	steps []string
}

type installKey struct{}

func installOf(ts *testscript.TestScript) *install {
	found, _ := ts.Value(installKey{}).(*install)
	return found
}

const usualFleet = "../../control/testdata/fleet.yaml"

// start serves a scenario once it has run for so long, or with zero to its end.
func start(path string, runFor time.Duration, atEnd func(func())) (*install, error) {
	s, err := scenario.Load(path)
	if err != nil {
		return nil, err
	}
	simulated, err := sandbox.New(s, account.Options{})
	if err != nil {
		return nil, err
	}
	simulated.RunFor(cmp.Or(runFor, s.RunFor))
	listener, err := loopback.Listen("127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	served := &install{server: loopback.New(simulated, loopback.Clock{}), url: "http://" + listener.Addr().String()}
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- served.server.Serve(ctx, listener) }()
	go served.keepTime(ctx)
	atEnd(func() {
		stop()
		<-stopped
		simulated.Close()
	})
	return served, nil
}

// install PROFILE SCENARIO|fleet|PROFILE gives a profile a sandbox of its own, the script's usual one, or another profile's.
func addInstall(ts *testscript.TestScript, _ bool, args []string) {
	url := cmp.Or(ts.Getenv("URL_"+args[1]), installOf(ts).url)
	if strings.HasSuffix(args[1], ".yaml") {
		served, err := start(filepath.Join("testdata", args[1]), 0, ts.Defer)
		ts.Check(err)
		url = served.url
	}
	ts.Setenv("URL_"+args[0], url)
	ts.Setenv("PROFILES", ts.Getenv("PROFILES")+"[profile "+args[0]+"]\nregion = us-east-1\naws_access_key_id = test\naws_secret_access_key = test\nendpoint_url = "+url+"\n")
	ts.Check(os.WriteFile(ts.MkAbs("profiles"), []byte(ts.Getenv("PROFILES")), 0o600))
	ts.Setenv("AWS_CONFIG_FILE", ts.MkAbs("profiles"))
	// It would override the profiles' own. Each of them has one, so no call can leave this machine.
	ts.Setenv("AWS_ENDPOINT_URL", "")
}

// paste ACTION runs the first such command in the last output as a shell would, for a person who answers yes.
func paste(ts *testscript.TestScript, _ bool, args []string) {
	found := regexp.MustCompile("`amiroll (" + args[0] + " [^`]*)`").FindStringSubmatch(ts.ReadFile("stdout"))
	if found == nil {
		ts.Fatalf("no command to %s", args[0])
	}
	words, err := shell.Fields(found[1], ts.Getenv)
	ts.Check(err)
	ts.Check(ts.Exec("amiroll-saying-yes", words...))
}

// fits COLUMNS checks every line of the last output.
func fits(ts *testscript.TestScript, _ bool, args []string) {
	for line := range strings.Lines(ts.ReadFile("stdout")) {
		if width, err := strconv.Atoi(args[0]); err != nil || utf8.RuneCountInString(line) > width+1 {
			ts.Fatalf("wider than %s: %s", args[0], line)
		}
	}
}

func serve(env *testscript.Env) error {
	served, err := start(usualFleet, 10*time.Minute, env.Defer)
	if err != nil {
		return err
	}
	env.Values[installKey{}] = served
	env.Vars = append(env.Vars,
		"AWS_ENDPOINT_URL="+served.url, "AWS_REGION=us-east-1", "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test",
		"AWS_EC2_METADATA_DISABLED=true", "USER=on-call", "COLUMNS=1000")
	for name, letter := range map[string]string{"OLD": "a", "PATCHED": "b", "HOTFIX": "c", "BROKEN": "d", "ARM": "e", "SLOW": "f"} {
		env.Setenv(name, "ami-0"+strings.Repeat(letter, 16))
	}
	return nil
}

func (i *install) keepTime(ctx context.Context) {
	for ; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
		if i.running.Load() {
			i.server.With(func(a *account.Account) { a.RunFor(10 * time.Second) })
		}
	}
}

// clock runs|stands
func clock(ts *testscript.TestScript, _ bool, args []string) {
	installOf(ts).running.Store(args[0] == "runs")
}

// advance DURATION
func advance(ts *testscript.TestScript, _ bool, args []string) {
	by, err := time.ParseDuration(args[0])
	ts.Check(err)
	installOf(ts).server.With(func(a *account.Account) { a.RunFor(by) })
}

// happen STEP takes a step of a scenario's timeline now.
func happen(ts *testscript.TestScript, _ bool, args []string) {
	text, err := os.ReadFile(usualFleet)
	ts.Check(err)
	text = append(text, "timeline: [{after: 0s, "+os.Expand(args[0], ts.Getenv)+"}]\n"...)
	s, err := scenario.Parse(text, func(path string) ([]byte, error) { return os.ReadFile(filepath.Join("../../control/testdata", path)) })
	ts.Check(err)
	installOf(ts).server.With(func(a *account.Account) { err = a.Do(s.Timeline[0]) })
	ts.Check(err)
}

// serves WORKLOAD IMAGE[,IMAGE] [COUNT] asks the sandbox, not amiroll, what is in service.
func serves(ts *testscript.TestScript, _ bool, args []string) {
	var inService map[string]int
	installOf(ts).server.With(func(a *account.Account) {
		for _, tally := range a.Compute.Tallies() {
			if tally.LogicalID == args[0] || (tally.Stack != nil && *tally.Stack == args[0]) {
				inService = tally.InService
			}
		}
	})
	images := strings.Join(slices.Sorted(maps.Keys(inService)), ",")
	if images != args[1] || (len(args) > 2 && strconv.Itoa(inService[images]) != args[2]) {
		ts.Fatalf("%s serves %v", args[0], inService)
	}
}

// exits CODE COMMAND...
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// await COUNT returns once control has had so many requests about an id.
func await(ts *testscript.TestScript, _ bool, args []string) {
	wanted, err := strconv.Atoi(args[0])
	ts.Check(err)
	for range 3000 {
		seen := 0
		installOf(ts).server.With(func(a *account.Account) { seen = polls(a) })
		if seen >= wanted {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	ts.Fatalf("nobody is polling")
}
