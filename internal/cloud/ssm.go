package cloud

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

const parametersPerCall = 10

// Policies returns the text of each policy, by the policy's name.
func (c *Client) Policies(ctx context.Context) (map[string]string, error) {
	texts := map[string]string{}
	pages := ssm.NewGetParametersByPathPaginator(c.ssm, &ssm.GetParametersByPathInput{
		Path:       aws.String(strings.TrimSuffix(fleet.PolicyPath, "/")),
		Recursive:  aws.Bool(true),
		MaxResults: aws.Int32(parametersPerCall),
	})
	for pages.HasMorePages() {
		if err := c.parameterReads.wait(ctx); err != nil {
			return nil, err
		}
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, parameter := range page.Parameters {
			texts[strings.TrimPrefix(aws.ToString(parameter.Name), fleet.PolicyPath)] = aws.ToString(parameter.Value)
		}
	}
	return texts, nil
}

// Parameters reads parameters by name or ARN, with or without a version or label. Both maps are
// keyed by the names as given; a parameter that does not exist is in neither.
func (c *Client) Parameters(ctx context.Context, names []string) (values map[string]string, failed map[string]error) {
	values, failed = map[string]string{}, map[string]error{}
	batches := slices.Collect(slices.Chunk(distinct(names), parametersPerCall))
	for len(batches) > 0 {
		batch := batches[0]
		batches = batches[1:]
		err := c.readParameters(ctx, batch, values)
		switch {
		case err == nil:
		case FaultOf(err).Kind == fleet.Transient:
			// The SDK has retried already; going through that for every batch would use up the pass.
			for _, name := range slices.Concat(batch, slices.Concat(batches...)) {
				failed[name] = err
			}
			return values, failed
		case len(batch) > 1:
			// One denied or malformed name fails the whole call.
			batches = slices.AppendSeq(batches, slices.Chunk(batch, 1))
		default:
			failed[batch[0]] = err
		}
	}
	return values, failed
}

func (c *Client) readParameters(ctx context.Context, names []string, values map[string]string) error {
	if err := c.parameterReads.wait(ctx); err != nil {
		return err
	}
	out, err := c.ssm.GetParameters(ctx, &ssm.GetParametersInput{Names: names})
	if err != nil {
		return err
	}
	for _, parameter := range out.Parameters {
		for _, name := range names {
			if answersTo(parameter, name) {
				values[name] = aws.ToString(parameter.Value)
			}
		}
	}
	return nil
}

// answersTo matches a result to the name asked for: results come sorted, with the selector set apart.
func answersTo(parameter types.Parameter, asked string) bool {
	if selector := strings.TrimPrefix(aws.ToString(parameter.Selector), ":"); selector != "" {
		var selected bool
		if asked, selected = strings.CutSuffix(asked, ":"+selector); !selected {
			return false
		}
	}
	// Outside a hierarchy, "name" and "/name" are the same parameter.
	return strings.TrimPrefix(asked, "/") == strings.TrimPrefix(aws.ToString(parameter.Name), "/") ||
		asked == aws.ToString(parameter.ARN)
}

// PutParameter creates a text parameter, or overwrites one and keeps its data type: EC2 resolves
// only aws:ec2:image parameters at launch. SSM checks a write to one of those after it has
// answered, and may still drop it, so read it back before relying on it.
func (c *Client) PutParameter(ctx context.Context, name, value string) error {
	return c.PutParameterInTier(ctx, name, value, "")
}

// PutParameterInTier is PutParameter with a tier, such as "Advanced". With none, the account's default applies.
func (c *Client) PutParameterInTier(ctx context.Context, name, value, tier string) error {
	present, err := c.ssm.GetParameters(ctx, &ssm.GetParametersInput{Names: []string{name}})
	if err != nil {
		return err
	}
	input := &ssm.PutParameterInput{Name: &name, Value: &value, Type: types.ParameterTypeString, Overwrite: aws.Bool(true), Tier: types.ParameterTier(tier)}
	if len(present.Parameters) > 0 {
		input.DataType = present.Parameters[0].DataType
	}
	_, err = c.ssm.PutParameter(ctx, input)
	return err
}
