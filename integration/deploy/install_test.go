//go:build integration

package deploy

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/loopback"
)

// install is the module applied to moto. moto runs no function, so invocations go to the real control function
// in the sandbox.
type install struct {
	*workspace
	moto, simulated aws.Config
	server          *loopback.Server
}

func newInstall(t *testing.T, archive string) *install {
	t.Helper()
	simulated := newSandbox(t, loadScenario(t, "testdata/removal.yaml"))
	simulated.RunFor(time.Hour)
	server := loopback.New(simulated, loopback.Clock{})
	listener, err := loopback.Listen("127.0.0.1:0")
	check(t, err)
	stopped := make(chan error)
	go func() { stopped <- server.Serve(t.Context(), listener) }()
	t.Cleanup(func() { check(t, <-stopped) })

	sandboxURL, motoURL := "http://"+listener.Addr().String(), startMoto(t)
	w := newWorkspace(t, "from_archive.tf", "ARCHIVE", archive).withProvider(inFrontOf(t, motoURL, sandboxURL))
	w.variables = append(w.variables, "PATH="+t.TempDir())
	return &install{w, configFor(motoURL), configFor(sandboxURL), server}
}

func (i *install) expectHookOnAPI(want bool, when string) {
	i.t.Helper()
	i.server.With(func(a *account.Account) {
		if got := a.Compute.Group("api").Hook(fleet.HookName) != nil; got != want {
			i.t.Errorf("%s, the attached hook is there: %t", when, got)
		}
	})
}

func (i *install) launch(image string) (id string) {
	i.server.With(func(a *account.Account) {
		instance, err := a.Compute.RunInstance(compute.LaunchData{Image: image, Profile: "builder"})
		check(i.t, err)
		id = instance.ID
	})
	return id
}

var pinName = binding.PinName("api", "/golden/al_2023.1")

const movedImage = "ami-0dddddddddddddddd"

func (i *install) expectPinMoved(ctx context.Context, when string) {
	i.t.Helper()
	pin, err := ssm.NewFromConfig(i.moto).GetParameter(ctx, &ssm.GetParameterInput{Name: &pinName})
	check(i.t, err)
	if got := aws.ToString(pin.Parameter.Value); got != movedImage {
		i.t.Errorf("%s, the pin holds %s", when, got)
	}
}

func testFromArchive(t *testing.T, archive string) {
	i, ctx := newInstall(t, archive), t.Context()
	i.terraform("init")
	i.terraform("apply", "-auto-approve")
	i.terraform("plan", "-detailed-exitcode")
	texts, err := cloud.New(i.moto).Policies(ctx)
	check(t, err)
	if stored := policy.Load(texts); len(stored.Policies) != 2 || len(stored.Policies["workers"].Gate.ReportRoles) != 1 {
		t.Errorf("Go reads the stored policies as %+v", stored)
	}

	// Both boots take longer than two invocations of control may.
	check(t, cloud.New(i.moto).PutParameter(ctx, pinName, movedImage))
	variables := map[string]any{"bake": "1h", "seed": "ami-0eeeeeeeeeeeeeeee", "wait_for": map[string]string{"slow": i.launch("ami-0cccccccccccccccc")}}
	i.setVariables(variables)
	i.terraform("apply", "-auto-approve")
	i.expectHookOnAPI(true, "after a change of inputs")
	i.expectPinMoved(ctx, "after another apply")

	broken := i.launch("ami-0bbbbbbbbbbbbbbbb")
	if refusal := i.terraformFails("apply", "-auto-approve", `-var=wait_for={broken="`+broken+`"}`); !strings.Contains(refusal, broken) || !strings.Contains(refusal, "scripts") {
		t.Errorf("a failed boot must fail the apply with its evidence:\n%s", refusal)
	}
	testRemoval(t, i)
}

func testRemoval(t *testing.T, i *install) {
	const module = "-target=module.amiroll"
	ctx := t.Context()
	if refusal := i.terraformFails("destroy", "-auto-approve", module); !strings.Contains(refusal, "with-inline-hook") {
		t.Errorf("the destroy must name the group that could not scale:\n%s", refusal)
	}
	i.expectHookOnAPI(true, "after a refused destroy")
	i.terraform("plan", "-detailed-exitcode", module)

	_, err := autoscaling.NewFromConfig(i.simulated).DeleteLifecycleHook(ctx, &autoscaling.DeleteLifecycleHookInput{
		AutoScalingGroupName: new("with-inline-hook"), LifecycleHookName: new(fleet.HookName),
	})
	check(t, err)
	i.terraform("destroy", "-auto-approve", module)
	i.expectHookOnAPI(false, "after the destroy")
	i.expectPinMoved(ctx, "after the destroy")
	if left := i.terraform("state", "list"); strings.Contains(left, "module.amiroll.aws_") || strings.Contains(left, "module.removal") {
		t.Errorf("the destroy left:\n%s", left)
	}
	i.terraform("apply", "-auto-approve", "-var=use_existing_table=true", "-target=module.amiroll.aws_cloudformation_stack.table")
	if _, err := dynamodb.NewFromConfig(i.moto).DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: new("amiroll")}); err != nil {
		t.Errorf("the table was not kept: %v", err)
	}
}
