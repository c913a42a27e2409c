package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/expect"
	"github.com/amiroll/amiroll/internal/sandbox/loopback"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

// TestMain lets the test binary play Terraform, and the command itself, by the name under which it is started.
func TestMain(m *testing.M) {
	switch filepath.Base(os.Args[0]) {
	case "terraform":
		os.Exit(playTerraform(strings.TrimPrefix(os.Args[1], "-chdir="), os.Args[2]))
	case "test-live":
		main()
	case "test-live-in-terminal":
		os.Exit(command(true, advanceAt(os.Getenv("AWS_ENDPOINT_URL"))))
	}
	flag.Parse()
	os.Exit(m.Run())
}

// playTerraform has the test's server do the work, and tells it of each interrupt.
func playTerraform(folder, verb string) int {
	server := string(expect.Must(os.ReadFile(filepath.Join(folder, "server"))))
	post := func(verb string) int {
		answer, err := http.Post(server+"/_terraform/"+verb, "", nil)
		if err != nil {
			return 1
		}
		defer answer.Body.Close() //nolint:errcheck // the process ends
		expect.Must(io.Copy(os.Stdout, answer.Body))
		return min(answer.StatusCode-http.StatusOK, 1)
	}
	interrupts := make(chan os.Signal, 2)
	signal.Notify(interrupts, os.Interrupt)
	go func() {
		for range interrupts {
			post("interrupted")
		}
	}()
	return post(verb)
}

func advanceAt(server string) func(context.Context, time.Duration) error {
	return func(ctx context.Context, d time.Duration) error {
		answer, err := http.Post(fmt.Sprintf("%s/_sandbox/advance?by=%.0fs", server, d.Seconds()), "", nil)
		if err == nil {
			err = answer.Body.Close()
		}
		return errors.Join(err, ctx.Err())
	}
}

var images = map[string]string{
	"first": "ami-0aaaaaaaaaaaaaaaa", "good": "ami-0bbbbbbbbbbbbbbbb", "bad": "ami-0cccccccccccccccc", "unfit": "ami-0dddddddddddddddd",
}

const emptyAccount = `
start: 2027-01-04T09:00:00Z
run_for: 1d
images:
  ami-0aaaaaaaaaaaaaaaa: {architecture: arm64}
  ami-0bbbbbbbbbbbbbbbb: {architecture: arm64}
  ami-0cccccccccccccccc: {architecture: arm64, boot: fails}
  ami-0dddddddddddddddd: {}
`

// rig is the sandbox on loopback, behind a front that plays Terraform and can be made to answer otherwise.
type rig struct {
	expect.T
	*session
	server *loopback.Server
	url    string

	mutex  sync.Mutex
	output bytes.Buffer
	verbs  []string
	// onOutput sees what the run prints. onVerb sees a command of Terraform's once it has taken effect, and can fail it.
	onOutput func(string)
	onVerb   func(string) error
	// onCall answers an AWS call in the sandbox's place, if it returns true.
	onCall func(action string, w http.ResponseWriter) bool
}

func newRig(t *testing.T, readings bool) *rig {
	t.Helper()
	simulated := expect.Must(sandbox.New(expect.Must(scenario.Parse([]byte(emptyAccount), scenario.Files(nil))), account.Options{Prefix: install}))
	for _, a := range assumptions {
		if a.assumed == either {
			simulated.World.Readings[a.name] = readings
		}
	}
	r := &rig{T: expect.T{T: t}, server: loopback.New(simulated, loopback.Clock{})}
	listener, stopped := expect.Must(loopback.Listen("127.0.0.1:0")), make(chan error)
	go func() { stopped <- r.server.Serve(t.Context(), listener) }()
	t.Cleanup(func() { r.OK(<-stopped); simulated.Close() })

	proxy, routes := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: listener.Addr().String()}), http.NewServeMux()
	proxy.ErrorLog = log.New(io.Discard, "", 0) // An interrupt cuts calls off.
	routes.HandleFunc("POST /_terraform/{verb}", r.serveTerraform)
	routes.HandleFunc("/", func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body) // A caller that has gone needs no answer.
		request.Body = io.NopCloser(bytes.NewReader(body))
		form, _ := url.ParseQuery(string(body)) // Only the query protocol has an action here.
		if strings.HasPrefix(request.URL.Path, "/_sandbox/") || r.onCall == nil || !r.onCall(form.Get("Action"), w) {
			proxy.ServeHTTP(w, request)
		}
	})
	front := httptest.NewServer(routes)
	t.Cleanup(front.Close)

	r.url = front.URL
	r.session = &session{
		in: strings.NewReader(sim.Account + "\n"), out: r, terminal: true, pause: advanceAt(r.url), parts: parts, folder: t.TempDir(),
		config:    aws.Config{Region: sim.Region, BaseEndpoint: &r.url, Credentials: credentials.NewStaticCredentialsProvider("test", "test", "")},
		terraform: terraform{program: r.binaryAs("terraform"), folder: t.TempDir()},
	}
	r.OK(os.WriteFile(filepath.Join(r.terraform.folder, "server"), []byte(r.url), 0o644))
	return r
}

func (r *rig) binaryAs(name string) string {
	path := filepath.Join(r.TempDir(), name)
	r.OK(os.Symlink(expect.Must(os.Executable()), path))
	return path
}

func (r *rig) Write(text []byte) (int, error) {
	if r.onOutput != nil {
		r.onOutput(string(text))
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.output.Write(text)
}

func (r *rig) printed() string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.output.String()
}

func (r *rig) commands() string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return strings.Join(r.verbs, " ")
}

func (r *rig) run() error {
	if err := r.getConsent(r.Context()); err != nil {
		return err
	}
	return r.spend(r.Context())
}

func (r *rig) serveTerraform(w http.ResponseWriter, request *http.Request) {
	verb := request.PathValue("verb")
	r.mutex.Lock()
	r.verbs = append(r.verbs, verb)
	r.mutex.Unlock()
	var err error
	switch verb {
	case "apply":
		r.server.With(func(a *account.Account) { err = apply(a) })
	case "destroy":
		r.server.With(func(a *account.Account) { err = destroy(a) })
	}
	if r.onVerb != nil {
		err = errors.Join(err, r.onVerb(verb))
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	} else if verb == "output" {
		_ = json.NewEncoder(w).Encode(images) // The run reports a broken answer.
	}
}

// apply makes what main.tf does, but for the functions, which the sandbox has already.
func apply(a *account.Account) error {
	pin := binding.PinName(rolledStack, aliasKey)
	for _, key := range []string{aliasKey, trialKey, sameKey, advancedKey, pin} {
		a.Parameters.Set(key, images["first"], "")
	}
	a.Parameters.MakeAdvanced(advancedKey)
	a.Parameters.Set(fleet.PolicyPath+"live-test", `{"select": {"stacks": ["`+rolledStack+`"]}, "bake": "1m", "gate": {"max_failures": 1}}`, "")
	a.Alarms.Ensure(install+"-roller-silent", false)
	text, subnets := string(expect.Must(os.ReadFile("group.yaml"))), "subnet-0123456789abcdef0"
	expect.Must(a.Stacks.Create(stacks.Spec{Name: rolledStack, Template: text, Parameters: map[string]string{"ImageId": pin, "Subnets": subnets, "GateHook": fleet.HookName}}))
	expect.Must(a.Stacks.Create(stacks.Spec{Name: trialStack, Template: text, Parameters: map[string]string{"ImageId": trialKey, "Subnets": subnets}}))
	template := expect.Must(a.Compute.CreateTemplate(emptyGroup, compute.LaunchData{Image: images["first"], Volumes: map[string]int{"/dev/xvda": 8, "/dev/sdb": 8}}))
	_, err := a.Compute.CreateGroup(compute.GroupSpec{Name: emptyGroup, Launch: compute.Launch{
		Template: template.Ref("1"), Mixed: true, SpotPercent: 50, SpotStrategy: "price-capacity-optimized", Overrides: []compute.Override{{InstanceType: "t4g.micro"}},
	}})
	a.RunFor(7 * time.Minute)
	return err
}

// destroy is refused while a stack is busy, and gives instances only two minutes to go.
func destroy(a *account.Account) (err error) {
	for _, name := range []string{rolledStack, trialStack} {
		if a.Stacks.Stack(name) != nil {
			err = errors.Join(err, a.Stacks.Delete(name))
		}
	}
	if group := a.Compute.Group(emptyGroup); group != nil {
		group.Delete(compute.Cause{Why: compute.ByHand, By: sim.Outsider})
	}
	a.RunFor(2 * time.Minute)
	return err
}

func (r *rig) expectNothingLeft() {
	r.Helper()
	r.server.With(func(a *account.Account) {
		for _, group := range a.Compute.Groups() {
			r.Errorf("the group %s is left, with %d instances:\n%s", group.Name, len(group.Instances), r.printed())
		}
	})
}
