package stacks

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/amiroll/amiroll/internal/sandbox/reads"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

const noChanges = "The submitted information didn't contain changes. Submit different information to create a change set."

type changeSet struct {
	serial                              uint64
	id, name, description, owner, token string
	stack                               *Stack
	created                             time.Time
	settings                            Settings
	nested                              bool
	// parent is set on a nested stack's change set, and failed is the nested one that failed this one.
	parent, failed *changeSet
	// plan is nil where none could be made.
	plan *plan
	progress
	past reads.Past[progress]
}

type progress struct{ status, execution, reason string }

func (cs *changeSet) set(now progress) {
	cs.past.Keep(cs.stack.service.world, cs.progress)
	cs.progress = now
}

var changeSetName = regexp.MustCompile(`^[a-zA-Z][-a-zA-Z0-9]{0,127}$`)

// CreateChangeSet freezes the SSM-typed parameters' values at once, and lists the changes a little later.
func (api *CloudFormation) CreateChangeSet(ctx context.Context, in *cloudformation.CreateChangeSetInput) (*cloudformation.CreateChangeSetOutput, error) {
	s, name := api.service, aws.ToString(in.ChangeSetName)
	switch {
	case cmp.Or(in.ChangeSetType, types.ChangeSetTypeUpdate) != types.ChangeSetTypeUpdate || in.OnStackFailure != "":
		return nil, sim.Unmodelled("change sets that create or import, and OnStackFailure")
	case !changeSetName.MatchString(name):
		return nil, invalid("1 validation error detected: Value '%s' at 'changeSetName' failed to satisfy constraint: Member must satisfy regular expression pattern: [a-zA-Z][-a-zA-Z0-9]*", name)
	case len([]rune(aws.ToString(in.Description))) > 1024:
		return nil, invalid("1 validation error detected: Value at 'description' failed to satisfy constraint: Member must have length less than or equal to 1024")
	}
	st, err := s.find(aws.ToString(in.StackName))
	if err != nil {
		return nil, err
	}
	if err := st.checkUpdatable(); err != nil {
		return nil, err
	}
	if same := st.changeSet(name); same != nil && in.ClientToken != nil && same.token == *in.ClientToken {
		return &cloudformation.CreateChangeSetOutput{Id: &same.id, StackId: &st.ID}, nil
	} else if same != nil {
		return nil, &types.AlreadyExistsException{Message: new("ChangeSet " + name + " already exists")}
	}
	settings, err := st.settingsFor(request{
		in.TemplateBody, in.TemplateURL, in.RoleARN, in.UsePreviousTemplate, in.Parameters, in.Tags, in.Capabilities, in.NotificationARNs, in.RollbackConfiguration,
	}, sim.Principal(ctx))
	if err == nil {
		err = st.checkCapabilities(settings, false)
	}
	if err != nil {
		return nil, err
	}
	cs := st.propose(name, sim.Principal(ctx), settings, aws.ToBool(in.IncludeNestedStacks))
	cs.description, cs.token = aws.ToString(in.Description), aws.ToString(in.ClientToken)
	return &cloudformation.CreateChangeSetOutput{Id: &cs.id, StackId: &st.ID}, nil
}

func (st *Stack) changeSet(name string) *changeSet {
	for _, cs := range st.changeSets {
		if cs.name == name {
			return cs
		}
	}
	return nil
}

func (st *Stack) newChangeSet(name, owner string, settings Settings) *changeSet {
	s := st.service
	cs := &changeSet{
		serial: s.next(), id: sim.ARN("cloudformation", "changeSet/"+name+"/"+s.world.UUID()), name: name, owner: owner,
		stack: st, created: s.world.Now(), settings: settings, progress: progress{"CREATE_IN_PROGRESS", "UNAVAILABLE", ""},
	}
	st.changeSets, s.changeSets[cs.id] = append(st.changeSets, cs), cs
	return cs
}

func (st *Stack) propose(name, owner string, settings Settings, nested bool) *changeSet {
	world := st.service.world
	cs := st.newChangeSet(name, owner, settings)
	made, err := st.plan(settings, nested, owner)
	cs.plan, cs.nested = made, nested
	world.Note(ChangeSetCreated{st.Name, name, owner})
	updates := st.updates
	world.After(world.Latency("change-set", 4*time.Second), func() {
		switch {
		case st.service.changeSets[cs.id] == nil:
		case err != nil:
			cs.fail(err)
		case st.updates != updates:
			cs.set(progress{"CREATE_COMPLETE", "OBSOLETE", ""})
		default:
			cs.complete()
		}
	})
	return cs
}

// complete also makes the nested stacks' change sets, which only the root's can execute.
func (cs *changeSet) complete() {
	switch {
	case cs.plan.empty():
		cs.set(progress{"FAILED", "UNAVAILABLE", noChanges})
	case cs.parent != nil:
		cs.set(progress{"CREATE_COMPLETE", "UNAVAILABLE", "Only executable from the root change set."})
	default:
		cs.set(progress{"CREATE_COMPLETE", "AVAILABLE", ""})
	}
	for _, c := range cs.plan.changes {
		if c.nested != nil {
			child := c.nested.stack.newChangeSet(cs.name+"-"+c.logicalID, cs.owner, c.nested.settings)
			child.parent, child.plan, child.nested, child.created = cs, c.nested, true, cs.created
			c.changeSet = child.id
			child.complete()
		}
	}
}

// discard takes the change set, and its nested ones, off their stacks.
func (cs *changeSet) discard() {
	s := cs.stack.service
	cs.stack.changeSets = slices.DeleteFunc(slices.Clone(cs.stack.changeSets), func(other *changeSet) bool { return other == cs })
	delete(s.changeSets, cs.id)
	if cs.failed != nil {
		cs.failed.discard()
	}
	if cs.plan == nil {
		return
	}
	for _, c := range cs.plan.changes {
		if child := s.changeSets[c.changeSet]; child != nil {
			child.discard()
		}
	}
}

func (cs *changeSet) executed(succeeded bool) {
	execution := "EXECUTE_FAILED"
	if succeeded {
		execution = "EXECUTE_COMPLETE"
	}
	cs.set(progress{cs.status, execution, ""})
	// From now on only its id finds it.
	cs.discard()
	cs.stack.service.changeSets[cs.id] = cs
}

func (s *Service) findChangeSet(stack, nameOrID *string) (*changeSet, error) {
	name := aws.ToString(nameOrID)
	cs := s.changeSets[name]
	if !strings.HasPrefix(name, "arn:") {
		if stack == nil {
			return nil, invalid("StackName must be specified if ChangeSetName is not specified as an ARN.")
		}
		st, err := s.findInBrackets(*stack)
		if err != nil {
			return nil, err
		}
		cs = st.changeSet(name)
	}
	if cs == nil {
		return nil, changeSetNotFound(name)
	}
	return cs, nil
}

func changeSetNotFound(name string) error {
	return &types.ChangeSetNotFoundException{Message: new("ChangeSet [" + name + "] does not exist")}
}

func (cs *changeSet) wrongStatus(verb string) error {
	status := "status of [" + cs.status + "]"
	if cs.status == "CREATE_COMPLETE" {
		status = "execution status of [" + cs.execution + "]"
	}
	return &types.InvalidChangeSetStatusException{Message: new("ChangeSet [" + cs.id + "] cannot be " + verb + " in its current " + status)}
}

// DeleteChangeSet deletes a change set that is neither being made nor being executed. A name that the stack does not have is no error.
func (api *CloudFormation) DeleteChangeSet(ctx context.Context, in *cloudformation.DeleteChangeSetInput) (*cloudformation.DeleteChangeSetOutput, error) {
	cs, err := api.service.findChangeSet(in.StackName, in.ChangeSetName)
	_, missing := errors.AsType[*types.ChangeSetNotFoundException](err)
	switch {
	case missing && !strings.HasPrefix(aws.ToString(in.ChangeSetName), "arn:"):
		return &cloudformation.DeleteChangeSetOutput{}, nil
	case err != nil:
		return nil, err
	case cs.parent != nil:
		return nil, invalid("Nested change set must be deleted from root change set.")
	case cs.status == "CREATE_IN_PROGRESS" || cs.execution == "EXECUTE_IN_PROGRESS":
		return nil, cs.wrongStatus("deleted")
	}
	cs.delete(sim.Principal(ctx), false)
	return &cloudformation.DeleteChangeSetOutput{}, nil
}

func (cs *changeSet) delete(principal string, byExecution bool) {
	usable := cs.execution == "AVAILABLE" || cs.status == "CREATE_IN_PROGRESS"
	cs.stack.service.world.Note(ChangeSetDeleted{cs.stack.Name, cs.name, principal, cs.owner, byExecution, usable})
	cs.discard()
}

// ExecuteChangeSet starts the update, and deletes the stack's other change sets.
func (api *CloudFormation) ExecuteChangeSet(ctx context.Context, in *cloudformation.ExecuteChangeSetInput) (*cloudformation.ExecuteChangeSetOutput, error) {
	s, principal := api.service, sim.Principal(ctx)
	cs, err := s.findChangeSet(in.StackName, in.ChangeSetName)
	if err != nil {
		return nil, err
	}
	st := cs.stack
	if replayed, err := st.checkToken(in.ClientRequestToken); err != nil {
		return nil, err
	} else if replayed {
		return &cloudformation.ExecuteChangeSetOutput{}, nil
	}
	if cs.execution != "AVAILABLE" {
		return nil, cs.wrongStatus("executed")
	}
	if err := st.checkUpdatable(); err != nil {
		return nil, err
	}
	for _, other := range st.changeSets {
		if other != cs {
			other.delete(principal, true)
		}
	}
	cs.set(progress{cs.status, "EXECUTE_IN_PROGRESS", ""})
	op := st.newUpdate(principal, in.ClientRequestToken)
	op.changeSet, op.frozen = cs, cs.plan.nestedSettings(map[*Stack]Settings{})
	op.keepsFailure = aws.ToBool(in.DisableRollback)
	op.update(cs.settings)
	return &cloudformation.ExecuteChangeSetOutput{}, nil
}
