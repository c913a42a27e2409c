package starter

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/scan"
)

func (r *rehearsal) addStack(w *scan.Workload) {
	root := *w.Stack
	stack := scenario.Stack{Template: r.templateFile(root.Name, r.found.Facts.Stacks[root.ID].Template), Tags: tagsOf(root.Tags), Role: root.Role, Nested: map[string]scenario.File{}}
	stack.Parameters = r.readStack(w, root, stack.Nested)
	r.Stacks[root.Name] = stack
}

// readStack gives the parameters of one of the workload's stacks. It adds what those read from SSM, and the templates of the stacks below.
func (r *rehearsal) readStack(w *scan.Workload, stack fleet.Stack, nested map[string]scenario.File) map[string]string {
	text := r.found.Facts.Stacks[stack.ID]
	template, err := cfn.Parse([]byte(text.Template))
	if err != nil {
		// The sandbox will say why.
		return nil
	}
	values, resolved := map[string]string{}, map[string]string{}
	for _, given := range stack.Parameters {
		if declared, known := template.Parameter(given.Name); known {
			values[given.Name], resolved[given.Name] = r.parameterOf(w, declared, given)
		}
	}
	r.addDynamicReferences(w, text.Template)
	bound := template.Bind(cfn.Env{Region: sim.Region, AccountID: sim.Account, StackName: stack.Name, Parameters: values, Resolved: resolved})
	for _, resource := range bound.Resources {
		at := slices.IndexFunc(w.Nested, func(child fleet.Stack) bool { return child.ID == text.Nested[resource.LogicalID] })
		if at < 0 {
			continue
		}
		url := bound.Eval(resource.Properties, "TemplateURL").Text
		file := r.templateFile(stack.Name+"-"+resource.LogicalID, r.found.Facts.Stacks[w.Nested[at].ID].Template)
		if other, taken := nested[path.Base(url)]; !taken || other == file {
			url = path.Base(url)
		}
		nested[url] = file
		r.readStack(w, w.Nested[at], nested)
	}
	return values
}

// parameterOf gives a parameter's value, and for an SSM type what that resolves to, with stand-ins for secrets.
func (r *rehearsal) parameterOf(w *scan.Workload, declared cfn.Parameter, given fleet.StackParameter) (value, resolved string) {
	if !declared.FromSSM() {
		if declared.NoEcho || looksSecret(declared.Name, given.Value) && len(declared.AllowedValues) == 0 {
			return standInFor(declared), ""
		}
		return given.Value, ""
	}
	value, resolved = firstVersion(given.Value), given.Resolved
	if declared.NoEcho {
		value, resolved = "/"+standIn+"/"+declared.Name, standIn
		if strings.Contains(declared.Type, "AWS::EC2::Image::Id") {
			resolved = anyRef(w).Image
		}
	} else if looksSecret(declared.Name+" "+value, resolved) {
		resolved = standIn
	}
	r.setParameter(value, cmp.Or(resolved, standIn))
	return value, resolved
}

func anyRef(w *scan.Workload) fleet.ImageRef {
	for _, member := range w.Members {
		for _, ref := range member.ImageRefs {
			return ref
		}
	}
	return fleet.ImageRef{}
}

var dynamicReference = regexp.MustCompile(`InstanceType["']?\s*:\s*["']\{\{resolve:ssm:([\w./-]+)\}\}`)

// addDynamicReferences serves the one property besides the image for which the sandbox resolves them.
func (r *rehearsal) addDynamicReferences(w *scan.Workload, template string) {
	for _, found := range dynamicReference.FindAllStringSubmatch(template, -1) {
		r.setParameter(found[1], cmp.Or(anyRef(w).InstanceTypes...))
	}
}

// restore gives a stack's group what it has gained since its template made it.
func (r *rehearsal) restore(target scenario.Target, member fleet.Member, built *compute.Group) {
	add := func(after time.Duration, step scenario.Step) {
		step.After = after
		r.Timeline = append(r.Timeline, step)
	}
	if desired := member.Capacity.Desired; desired != built.Capacity.Desired && desired >= built.Capacity.Min && desired <= min(built.Capacity.Max, scenario.MaxDesired) {
		add(0, scenario.Step{SetCapacity: &scenario.Capacity{Target: target, Desired: desired}})
	}
	detail := r.found.Facts.Details[member.Name]
	for _, hook := range hooksOf(detail) {
		// The sandbox makes up other names for those that the template leaves unnamed.
		declared := slices.ContainsFunc(built.Hooks, func(other compute.Hook) bool {
			return other.Name == hook.Name || (hook.Name != fleet.HookName && other.Terminating == hook.Terminating)
		})
		if !declared {
			add(0, scenario.Step{PutHook: &scenario.GroupHook{Target: target, Hook: hook}})
		}
	}
	protected, standby := keptInstances(member)
	if provider := providerOf(detail); provider.Drains && built.Provider == nil {
		// Its capacity provider is in another stack, or in none.
		if !rollout.HookStateOf(detail.Hooks).Drains {
			add(0, scenario.Step{PutHook: &scenario.GroupHook{Target: target, Hook: scenario.Hook{Name: standIn + "-for-ecs", Terminating: true, AnswerAfter: answerAfter}}})
		}
		if provider.Protects {
			add(publishAfter/2, scenario.Step{SetProtected: &scenario.Some{Target: target}})
		}
	} else if protected > 0 && !member.ProtectsNew {
		add(publishAfter/2, scenario.Step{SetProtected: &scenario.Some{Target: target, Count: protected}})
	}
	if standby > 0 {
		add(publishAfter/2, scenario.Step{SetStandby: &scenario.Some{Target: target, Count: standby}})
	}
	if len(member.Suspended) > 0 {
		add(publishAfter/2, scenario.Step{Suspend: &scenario.Processes{Target: target, Processes: member.Suspended}})
	}
}
