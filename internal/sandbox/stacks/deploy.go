package stacks

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

// step is the work on one resource.
type step struct {
	op       *operation
	stack    *Stack
	bound    *cfn.Stack
	declared cfn.Resource
	// old is nil for a new resource. next takes its place once anything has really changed.
	old, next *resource
	changed   []string
	// creates is set for a new resource and for a replacement.
	creates bool
}

// deploy brings a stack's resources in line with its settings. A rollback is a deployment of the old settings.
func (op *operation) deploy(st *Stack, then func(error)) {
	fail := func(err error) {
		if !errors.Is(err, errCancelled) {
			op.failure = cmp.Or(op.failure, compute.Message(err))
			err = errors.New(compute.Message(err))
		}
		then(err)
	}
	bound := st.bind(st.Settings, nil)
	op.wait("stack-start", 2*time.Second, func(err error) {
		ordered, disorder := inOrder(bound)
		if err = cmp.Or(err, disorder, op.checkImages(st), op.readAttributes(bound)); err != nil {
			fail(err)
			return
		}
		op.deployEach(st, bound, ordered, func(err error) {
			if err != nil {
				fail(err)
				return
			}
			maps.DeleteFunc(st.resources, func(id string, _ *resource) bool {
				_, kept := bound.Resource(id)
				return !kept
			})
			op.publish(st, bound)
			then(nil)
		})
	})
}

// checkImages is CloudFormation's own check of parameters typed as an image id.
func (op *operation) checkImages(st *Stack) error {
	for _, p := range st.parsed.Parameters {
		if op.undoing || !strings.Contains(p.Type, "AWS::EC2::Image::Id") || p.IsList() {
			continue
		}
		if err := op.may("*", "ec2:DescribeImages"); err != nil {
			return err
		}
		id := values{st.Parameters, st.Resolved}.of(p.Name)
		if _, err := op.service.compute.Launchable(id); err != nil {
			return invalid("Parameter validation failed: parameter value %s for parameter name %s does not exist.", id, p.Name)
		}
	}
	return nil
}

func (op *operation) publish(st *Stack, bound *cfn.Stack) {
	st.outputs = outputsOf(bound)
	for _, output := range bound.Outputs {
		if output.Export != nil {
			op.service.exports[bound.Eval(output.Export).Text] = st.outputs[output.Name].Text
		}
	}
}

func (op *operation) deployEach(st *Stack, bound *cfn.Stack, rest []cfn.Resource, then func(error)) {
	for len(rest) > 0 {
		s := op.prepare(st, bound, rest[0])
		if rest = rest[1:]; s == nil {
			continue
		}
		s.run(func(err error) {
			if err != nil {
				then(err)
				return
			}
			op.deployEach(st, bound, rest, then)
		})
		return
	}
	then(nil)
}

// prepare returns nil for a resource that needs nothing.
func (op *operation) prepare(st *Stack, bound *cfn.Stack, declared cfn.Resource) *step {
	id := declared.LogicalID
	s := &step{op: op, stack: st, bound: bound, declared: declared, old: st.resources[id], next: &resource{logicalID: id, kind: declared.Type}}
	restored := false
	if original := op.visitOf(st).resources[id]; op.undoing && original != nil && (s.old == nil || s.old.identity != original.identity) {
		// A replaced resource is not deleted until the cleanup, so a rollback just takes it back.
		s.old, st.resources[id], restored = original, original, true
	}
	properties, metadata := bound.Eval(declared.Properties), bound.Eval(declared.Metadata)
	if s.creates = s.old == nil; !s.creates {
		s.changed = changedProperties(s.old.properties, properties)
		retagged := takesTags(s.old.kind) && !maps.Equal(s.old.stackTags, st.Tags)
		// A nested stack is always entered, and so reads its own SSM-typed parameters again.
		entered := s.old.child != nil && (!op.undoing || op.visitOf(s.old.child) != nil)
		if len(s.changed) == 0 && s.old.metadata.Equal(metadata) && !retagged && !entered {
			return nil
		}
		s.creates = !restored && s.replaces()
	}
	if s.creates {
		s.next.identity = op.service.next()
	} else {
		*s.next = *s.old
	}
	s.next.properties, s.next.metadata, s.next.stackTags = properties, metadata, st.Tags
	return s
}

func (s *step) replaces() bool {
	return slices.ContainsFunc(s.changed, func(property string) bool { return createOnly(s.old, s.next.properties, property) }) ||
		s.old.kind == groupType && s.movesInstances() && !s.op.undoing && replaces(s.bound.Eval(s.declared.UpdatePolicy))
}

func (s *step) run(then func(error)) {
	op, verb := s.op, "UPDATE"
	if s.old == nil {
		verb = "CREATE"
	}
	op.record(s.stack, cmp.Or(s.old, s.next), verb+"_IN_PROGRESS", "")
	s.next.status = verb + "_IN_PROGRESS"
	finish := func(err error) {
		if err == nil {
			s.next.status = verb + "_COMPLETE"
			op.record(s.stack, s.next, s.next.status, "")
			then(nil)
			return
		}
		s.next.status = verb + "_FAILED"
		op.record(s.stack, s.next, s.next.status, compute.Message(err))
		if !errors.Is(err, errCancelled) {
			op.failure = cmp.Or(op.failure, s.stack.pathOf(s.next.logicalID)+": "+compute.Message(err))
			err = invalid("The following resource(s) failed to %s: [%s].", strings.ToLower(verb), s.next.logicalID)
		}
		then(err)
	}
	op.wait("stack-resource", 3*time.Second, func(err error) {
		if err != nil {
			finish(err)
			return
		}
		s.apply(finish)
	})
}

func (s *step) apply(then func(error)) {
	var err error
	switch s.next.kind {
	case groupType:
		s.applyGroup(then)
		return
	case stackType:
		s.applyNested(then)
		return
	case templateType:
		err = s.applyTemplate()
	case configurationType:
		err = s.applyConfiguration()
	case hookType:
		err = s.applyHook()
	case providerType:
		err = s.applyProvider()
	case warmPoolType:
		err = s.applyWarmPool()
	case "AWS::ElasticLoadBalancingV2::TargetGroup":
		if s.creates {
			s.next.physicalID = compute.TargetGroupARN(s.name("Name"))
		}
	default:
		if s.creates {
			kind := s.next.kind
			s.next.physicalID = s.name(kind[strings.LastIndex(kind, ":")+1:] + "Name")
		}
	}
	if err == nil {
		s.commit()
	}
	then(err)
}

// name is the one that the property gives, or else a made-up one.
func (s *step) name(property string) string {
	if given := s.next.properties.Get(property); given.Kind == cfn.String && given.Text != "" {
		return given.Text
	}
	return s.op.service.physicalName(s.stack, s.next.logicalID)
}

// commit records that the resource has changed, so that a rollback knows to change it back.
func (s *step) commit() {
	op, v := s.op, s.op.visitOf(s.stack)
	s.next.updated = op.service.world.Now()
	s.stack.resources[s.next.logicalID] = s.next
	if s.creates {
		v.made = append(v.made, s.next)
	}
	if op.undoing || s.next.child != nil && s.old != nil && len(s.changed) == 0 {
		return
	}
	fact := ResourceChanged{Path: s.stack.pathOf(s.next.logicalID), Type: s.next.kind, Action: "Add"}
	if s.old != nil {
		fact.Action, fact.Replaced = "Modify", s.creates
		fact.Differences = differences(nil, "", s.old.properties, s.next.properties)
	}
	op.changed = append(op.changed, fact)
}
