package main

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/amiroll/amiroll/integration/recordings"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/expect"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

const wholeRun = "init apply output destroy"

// row is an assumption's line of the table, with single spaces.
func (r *rig) row(name string) string {
	return strings.Join(strings.Fields(regexp.MustCompile(`(?m)^\S+( tried)? +`+name+`  .*`).FindString(r.printed())), " ")
}

func TestTheSandboxConformsAndItsRecordingsReplay(t *testing.T) {
	for _, readings := range []bool{false, true} {
		t.Run(fmt.Sprint("with readings ", readings), func(t *testing.T) {
			t.Parallel()
			r := newRig(t, readings)
			r.server.With(func(a *account.Account) {
				expect.Must(a.Stacks.Seed(stacks.Spec{Name: "payroll", Template: "Resources: {Topic: {Type: AWS::SNS::Topic}}"}))
			})
			if err := r.run(); err != nil {
				t.Fatalf("%v\n%s", err, r.printed())
			}
			for _, a := range assumptions {
				if a.assumed == either {
					r.Same(r.row(a.name), fmt.Sprint("settled ", a.name, " true or false ", readings))
				} else {
					r.Says(r.row(a.name), "holds "+a.name)
				}
			}
			r.Same(r.commands(), wholeRun)
			r.expectNothingLeft()
			r.expectPrivateRecordings(sim.Account, "payroll")
			replayed := recordings.Replay(t.Context(), expect.Must(recordings.Load(os.DirFS(r.folder))))
			r.Same(replayed.Mismatches, []string(nil))
			for _, kind := range []string{
				"change sets compared", "change sets checked and passed", "change sets checked and refused", "stacks compared", "groups compared", "distributions compared",
				"versions compared", "images compared", "launch templates compared", "updates read", "activities read", "refreshes read", "hooks read", "templates read",
			} {
				if replayed.Counts[kind] == 0 {
					t.Errorf("the replay has no %s", kind)
				}
			}
		})
	}
}

func (r *rig) expectPrivateRecordings(secrets ...string) {
	r.Helper()
	r.Says(r.printed(), string(expect.Must(os.ReadFile(filepath.Join(r.folder, "results.txt")))))
	r.OK(filepath.WalkDir(r.folder, func(path string, entry fs.DirEntry, err error) error {
		for _, secret := range secrets {
			if err == nil && !entry.IsDir() && strings.Contains(string(expect.Must(os.ReadFile(path))), secret) {
				r.Errorf("%s holds %s", path, secret)
			}
		}
		return err
	}))
}

func TestAWrongAssumptionIsReportedAndTheRunGoesOn(t *testing.T) {
	t.Parallel()
	r := newRig(t, false)
	r.parts = []part{{"templates", templateSteps}, {"stack", updateSteps[:3]}}
	r.onCall = func(action string, w http.ResponseWriter) bool {
		if action == "RunInstances" {
			http.Error(w, "<Response><Errors><Error><Code>MissingInput</Code></Error></Errors></Response>", http.StatusBadRequest)
		}
		return action == "RunInstances"
	}
	r.onOutput = func(line string) {
		// Here a stack's update takes a hook away.
		if strings.Contains(line, "update-token:") {
			r.server.With(func(a *account.Account) {
				_ = a.Compute.GroupAt(trialStack, "Group").Update(compute.Cause{}, func(spec *compute.GroupSpec) { spec.Hooks = nil })
			})
		}
	}
	r.Refused(r.run(), "AWS differs from what amiroll assumes: dry-run, foreign-hook.")
	r.Same([]string{r.row("dry-run"), r.row("foreign-hook"), r.row("executed-set"), r.row("standby")}, []string{
		"DIFFERS dry-run DryRunOperation MissingInput", "DIFFERS foreign-hook kept removed",
		"holds executed-set ChangeSetNotFound ChangeSetNotFound", "not tried standby not held",
	})
	r.expectNothingLeft()
}

func TestARolloutThatEndsWronglyFailsTheRun(t *testing.T) {
	t.Parallel()
	r := newRig(t, false)
	r.parts = parts[:1]
	r.server.With(func(a *account.Account) { a.Compute.Image(images["bad"]).Boot = compute.BootOK })
	r.Refused(r.run(), "the step bad-image failed: the workload should be rolled-back, but is current")
	r.expectNothingLeft()
}

func TestNothingIsMadeUnlessAskedForAndThereIsRoom(t *testing.T) {
	t.Parallel()
	for words, prepare := range map[string]func(*rig, *account.Account){
		"run it in a terminal":             func(r *rig, _ *account.Account) { r.terminal = false },
		"not the account's number":         func(r *rig, _ *account.Account) { r.in = strings.NewReader("yes\n") },
		"so nothing was created":           func(r *rig, _ *account.Account) { r.in = strings.NewReader("") },
		"choose one with AWS_REGION":       func(r *rig, _ *account.Account) { r.config.Region = "" },
		"already installed in us-east-1":   func(_ *rig, a *account.Account) { a.Parameters.Set(fleet.PolicyPath+"prod", "{}", "") },
		"the stack amiroll-live exists al": func(r *rig, a *account.Account) { r.OK(apply(a)) },
	} {
		r := newRig(t, false)
		r.server.With(func(a *account.Account) { prepare(r, a) })
		r.Refused(r.run(), words)
		r.Same(r.commands(), "")
	}
}

func deny(w http.ResponseWriter) {
	w.Header().Set("X-Amzn-Errortype", "AccessDeniedException")
	http.Error(w, "<ErrorResponse><Error><Code>AccessDenied</Code></Error><Errors><Error><Code>UnauthorizedOperation</Code></Error></Errors></ErrorResponse>", http.StatusForbidden)
}

// Each step loses its permissions at its first call, and in another run just after it has changed something.
func TestItCleansUpAfterAFailureInAnyStep(t *testing.T) {
	t.Parallel()
	midway := map[string]string{
		"scale-out": "SetDesiredCapacity", "versions": "CreateLaunchTemplateVersion", "same-value": "CreateChangeSet", "image-update": "ExecuteChangeSet",
		"warm-pool": "ExecuteChangeSet", "abandon": "SetDesiredCapacity", "hook-change": "SetDesiredCapacity", "live-size": "ExecuteChangeSet",
		"standby": "EnterStandby", "refresh": "StartInstanceRefresh", "unfit-image": "ExecuteChangeSet", "failed-boot": "ExecuteChangeSet",
	}
	for _, p := range parts {
		for _, failing := range p.steps {
			for _, after := range slices.Compact([]string{"", midway[failing.name]}) {
				t.Run(strings.TrimSuffix(failing.name+" after "+after, " after "), func(t *testing.T) {
					r := newRig(t, false)
					// The step after it would panic, were it run.
					r.parts = []part{{p.name, []step{failing, {"next", nil}}}}
					var denied, cleaning atomic.Bool
					r.onOutput = func(line string) {
						cleaning.CompareAndSwap(false, strings.HasPrefix(line, "== clean-up"))
						denied.CompareAndSwap(false, after == "" && line == "== "+failing.name+"\n")
					}
					r.onCall = func(action string, w http.ResponseWriter) bool {
						if denied.Load() && !cleaning.Load() {
							deny(w)
							return true
						}
						denied.CompareAndSwap(false, after != "" && action == after)
						return false
					}
					r.Refused(r.run(), "the step "+failing.name+" failed")
					r.Same(r.commands(), wholeRun)
					r.expectNothingLeft()
				})
			}
		}
	}
}

func TestItCleansUpWhenTerraformFails(t *testing.T) {
	t.Parallel()
	for verb, want := range map[string]struct{ commands, words string }{
		"init":    {"init", "terraform init failed"},
		"apply":   {"init apply destroy", "terraform apply failed"},
		"output":  {wholeRun, "terraform output failed"},
		"destroy": {wholeRun + " destroy destroy", "resources are left that cost money. Run: AWS_REGION=us-east-1 "},
	} {
		r := newRig(t, false)
		r.parts = nil
		r.onVerb = func(given string) error { return map[string]error{verb: errors.New("Error: no quota")}[given] }
		r.Refused(r.run(), want.words)
		r.Same(r.commands(), want.commands)
		r.expectNothingLeft()
	}
}

func TestItDestroysEvenIfItsOwnCallsFailOrItPanics(t *testing.T) {
	t.Parallel()
	r := newRig(t, false)
	r.OK(r.getConsent(t.Context()))
	r.parts, r.onCall = []part{{"broken", []step{{"broken", nil}}}}, func(_ string, w http.ResponseWriter) bool { deny(w); return true }
	defer func() {
		r.Same(recover() != nil, true)
		r.Says(r.printed(), "Destroying in spite of this")
		r.expectNothingLeft()
	}()
	_ = r.spend(t.Context())
}

func TestTheManualSaysWhichAssumptionsAreTried(t *testing.T) {
	page := string(expect.Must(os.ReadFile("../../docs/aws-assumptions.md")))
	var listed, tried []string
	for _, line := range strings.Split(page, "\n") {
		if cells := strings.Split(line, "|"); len(cells) > 2 {
			for _, name := range regexp.MustCompile("`([a-z-]+)`").FindAllStringSubmatch(cells[1], -1) {
				listed = append(listed, name[1])
			}
		}
	}
	for _, a := range assumptions {
		tried = append(tried, a.name)
	}
	expect.T{T: t}.Same(slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(tried)))
}

func TestMainTfGivesTheNamesThatTheRunUses(t *testing.T) {
	text := strings.Join(strings.Fields(string(expect.Must(os.ReadFile("main.tf")))), " ")
	wanted := []string{`name = "` + install + `"`, `trial = "` + trialStack + `"`, `name = "${local.trial}` + strings.TrimPrefix(emptyGroup, trialStack) + `"`, `output "images"`}
	for _, key := range []string{aliasKey, trialKey, sameKey, advancedKey} {
		wanted = append(wanted, " "+filepath.Base(key)+` = "`)
	}
	for image := range images {
		wanted = append(wanted, " "+image+` = "`)
	}
	for _, words := range wanted {
		if !strings.Contains(text, words) {
			t.Errorf("main.tf lacks %s", words)
		}
	}
	if strings.Contains(text, "iam_role_arn") {
		t.Error("a stack has a service role")
	}
}
