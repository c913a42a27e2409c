package stacks

import (
	"errors"
	"fmt"
	"strings"
)

func (s *step) applyNested(then func(error)) {
	op, service := s.op, s.op.service
	if op.undoing && s.next.child != nil && op.visitOf(s.next.child) == nil {
		s.commit()
		then(nil)
		return
	}
	status := "UPDATE_COMPLETE_CLEANUP_IN_PROGRESS"
	if op.undoing && !s.creates {
		status = "UPDATE_ROLLBACK_COMPLETE_CLEANUP_IN_PROGRESS"
		op.leave(s.next.child, "Initiated by parent stack")
	} else {
		settings, err := s.nestedSettings()
		if err != nil {
			then(err)
			return
		}
		if s.creates {
			status = "CREATE_COMPLETE"
			s.next.child = service.newStack(service.physicalName(s.stack, s.next.logicalID), s.stack, s.next.logicalID, op.seeding)
			s.next.physicalID = s.next.child.ID
		}
		op.enter(s.next.child, settings)
	}
	s.commit()
	op.deploy(s.next.child, func(err error) {
		if err == nil {
			op.setStatus(s.next.child, status, "")
		} else if !errors.Is(err, errCancelled) {
			err = fmt.Errorf("Embedded stack %s was not successfully deployed: %w", s.next.child.ID, err) //nolint:staticcheck // CloudFormation's words
		}
		then(err)
	})
}

const maxNesting = 10

// nestedSettings keeps the SSM values that a change set froze, where the keys are still the same.
func (s *step) nestedSettings() (Settings, error) {
	if strings.Count(s.stack.Path, "/") >= maxNesting {
		return Settings{}, fmt.Errorf("stacks nest more than %d deep; does a template include itself?", maxNesting)
	}
	settings, err := s.op.service.nestedSettings(s.op.root, s.stack.Settings, s.next.properties, s.op.principal)
	frozen := s.op.frozen[s.next.child]
	for name, value := range frozen.Resolved {
		if err == nil && frozen.Parameters[name] == settings.Parameters[name] {
			settings.Resolved[name] = value
		}
	}
	return settings, err
}
