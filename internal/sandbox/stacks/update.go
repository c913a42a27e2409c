package stacks

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

var (
	requestToken = regexp.MustCompile(`^[a-zA-Z0-9][-a-zA-Z0-9]{0,127}$`)
	errNoUpdates = invalid("No updates are to be performed.")
)

// checkToken reports whether the request repeats an earlier one, and should succeed without effect.
func (st *Stack) checkToken(token *string) (replayed bool, err error) {
	switch {
	case token == nil:
		return false, nil
	case !requestToken.MatchString(*token):
		return false, invalid("1 validation error detected: Value '%s' at 'clientRequestToken' failed to satisfy constraint: Member must satisfy regular expression pattern: [a-zA-Z0-9][-a-zA-Z0-9]*", *token)
	case st.tokens[*token] && !st.service.world.Either(TokenReplaySucceeds):
		return false, &types.TokenAlreadyExistsException{Message: new("A client request token " + *token + " already exists.")}
	}
	return st.tokens[*token], nil
}

func (st *Stack) newUpdate(principal string, token *string) *operation {
	st.tokens[aws.ToString(token)] = true
	return st.service.newOperation(st, principal, aws.ToString(token))
}

// UpdateStack updates directly, which makes the stack's change sets obsolete.
func (api *CloudFormation) UpdateStack(ctx context.Context, in *cloudformation.UpdateStackInput) (*cloudformation.UpdateStackOutput, error) {
	principal := sim.Principal(ctx)
	st, err := api.service.find(aws.ToString(in.StackName))
	if err != nil {
		return nil, err
	}
	if replayed, err := st.checkToken(in.ClientRequestToken); err != nil {
		return nil, err
	} else if replayed {
		return &cloudformation.UpdateStackOutput{StackId: &st.ID}, nil
	}
	if err := st.checkUpdatable(); err != nil {
		return nil, err
	}
	settings, err := st.settingsFor(request{
		in.TemplateBody, in.TemplateURL, in.RoleARN, in.UsePreviousTemplate, in.Parameters, in.Tags, in.Capabilities, in.NotificationARNs, in.RollbackConfiguration,
	}, principal)
	if err == nil {
		err = st.checkCapabilities(settings, true)
	}
	if err == nil {
		err = st.updateDirectly(settings, principal, in.ClientRequestToken, aws.ToBool(in.DisableRollback))
	}
	if err != nil {
		return nil, err
	}
	return &cloudformation.UpdateStackOutput{StackId: &st.ID, OperationId: &st.operation.id}, nil
}

func (st *Stack) updateDirectly(settings Settings, principal string, token *string, keepsFailure bool) error {
	preview, err := st.plan(settings, false, principal)
	if err != nil {
		return err
	}
	if preview.empty() {
		return errNoUpdates
	}
	for _, cs := range st.changeSets {
		if cs.execution == "AVAILABLE" {
			cs.set(progress{cs.status, "OBSOLETE", ""})
		}
	}
	op := st.newUpdate(principal, token)
	op.keepsFailure = keepsFailure
	op.update(settings)
	return nil
}

// CancelUpdateStack rolls back whichever update is in progress: it takes no id.
func (api *CloudFormation) CancelUpdateStack(ctx context.Context, in *cloudformation.CancelUpdateStackInput) (*cloudformation.CancelUpdateStackOutput, error) {
	st, err := api.service.find(aws.ToString(in.StackName))
	if err != nil {
		return nil, err
	}
	switch replayed, err := st.checkToken(in.ClientRequestToken); {
	case err != nil:
		return nil, err
	case replayed:
		return &cloudformation.CancelUpdateStackOutput{}, nil
	case st.Status != "UPDATE_IN_PROGRESS" || st.Parent != nil:
		return nil, invalid("CancelUpdateStack cannot be called from current stack status")
	}
	op := st.operation
	st.tokens[aws.ToString(in.ClientRequestToken)] = true
	api.service.world.Note(UpdateCancelled{op.identify(), sim.Principal(ctx)})
	// The rollback's events carry the token of the call that caused it.
	op.eventToken = aws.ToString(in.ClientRequestToken)
	op.interrupt(errCancelled)
	return &cloudformation.CancelUpdateStackOutput{}, nil
}

// ContinueUpdateRollback tries a failed rollback again.
func (api *CloudFormation) ContinueUpdateRollback(_ context.Context, in *cloudformation.ContinueUpdateRollbackInput) (*cloudformation.ContinueUpdateRollbackOutput, error) {
	st, err := api.service.find(aws.ToString(in.StackName))
	switch {
	case err != nil:
		return nil, err
	case len(in.ResourcesToSkip) > 0:
		return nil, sim.Unmodelled("ResourcesToSkip")
	case st.Status != "UPDATE_ROLLBACK_FAILED" || st.Parent != nil:
		return nil, invalid("Stack %s is in %s state and its rollback can not be continued.", st.ID, st.Status)
	}
	st.operation.rollBack(errCancelled)
	return &cloudformation.ContinueUpdateRollbackOutput{}, nil
}

// Change is an edit to what a stack's owner deploys. Zero fields leave things as the owner last had them.
type Change struct {
	// BootNeeds replaces those of the Spec, unless it is nil.
	BootNeeds        []string
	Parameters, Tags map[string]string
	Template         string
}

// Apply updates a stack as Terraform does: it sends the template and every configured parameter, and never
// UsePreviousValue. So other parameters fall back to their defaults, and all SSM values are read again.
func (s *Service) Apply(name string, change Change) error {
	st, settings, err := s.asOwner(name, change)
	if err == nil {
		err = st.updateDirectly(settings, sim.Outsider, nil, false)
	}
	if err != nil && !errors.Is(err, errNoUpdates) {
		return fmt.Errorf("stack %s: %s", name, compute.Message(err))
	}
	st.configured = merged(st.configured, change.Parameters)
	if change.BootNeeds != nil {
		st.BootNeeds = change.BootNeeds
	}
	return nil
}

// Propose leaves a change set of the owner's pending on the stack.
func (s *Service) Propose(name, changeSetName string, parameters map[string]string) error {
	st, settings, err := s.asOwner(name, Change{Parameters: parameters})
	if err != nil {
		return fmt.Errorf("stack %s: %s", name, compute.Message(err))
	}
	if st.changeSet(changeSetName) != nil {
		return fmt.Errorf("stack %s already has a change set %s", name, changeSetName)
	}
	st.propose(changeSetName, sim.Outsider, settings, false)
	return nil
}

func (s *Service) asOwner(name string, change Change) (*Stack, Settings, error) {
	st, err := s.find(name)
	if err == nil {
		err = st.checkUpdatable()
	}
	if err != nil {
		return nil, Settings{}, err
	}
	settings := st.Settings
	settings.Tags, settings.Monitoring = merged(settings.Tags, change.Tags), st.keptMonitoring()
	if change.Template != "" {
		settings.Template = change.Template
	}
	if err := s.configure(&settings, merged(st.configured, change.Parameters), sim.Outsider); err != nil {
		return nil, Settings{}, err
	}
	settings.Capabilities = st.capabilitiesFor(settings)
	return st, settings, nil
}

// FailRollback makes the stack's next rollback end in UPDATE_ROLLBACK_FAILED.
func (s *Service) FailRollback(name string) error {
	st, err := s.find(name)
	if err == nil {
		st.rollbackFails = true
	}
	return err
}

// Delete deletes a root stack that is at rest, and all that it holds.
func (s *Service) Delete(name string) error {
	st, err := s.find(name)
	if err != nil {
		return err
	}
	if st.Busy() || st.Parent != nil {
		return fmt.Errorf("stack %s is nested or %s, so cannot be deleted", name, st.Status)
	}
	op := s.newOperation(st, sim.Outsider, "")
	op.setStatus(st, "DELETE_IN_PROGRESS", "User Initiated")
	op.empty(st)
	op.forget(st)
	return nil
}
