// Package accounts lets a command reach one account and region, or several at once.
package accounts

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"
	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/wording"
)

// answerWithin outlasts the timeout of amiroll's control function.
const answerWithin = 330 * time.Second

// Flags say where a command goes.
type Flags struct {
	command           *cobra.Command
	profiles, regions []string
	endpoint          string
}

// AddFlags gives a command --profile, --region and --endpoint-url. With several, its help says that the first two take lists.
func AddFlags(command *cobra.Command, several bool) *Flags {
	f, flags, more := &Flags{command: command}, command.Flags(), ""
	if several {
		more = "; for several, repeat it or use commas"
	}
	flags.StringSliceVar(&f.profiles, "profile", nil, "the AWS `profile`"+more+" (default: AWS_PROFILE)")
	flags.StringSliceVar(&f.regions, "region", nil, "the `region`"+more+" (default: AWS_REGION, or the profile's)")
	flags.StringVar(&f.endpoint, "endpoint-url", "", "a `URL` in place of AWS's, such as a sandbox's (default: AWS_ENDPOINT_URL)")
	return f
}

// Place is one profile in one region.
type Place struct {
	Profile, Region string
	// Name tells it from the command's other places. It is empty where there are none.
	Name string
	// Flags take another command there. They hold only what was given to this one.
	Flags []string
	// Config is for SDK clients, unless Err says why there is none.
	Config aws.Config
	Err    error
}

// All gives each profile in each region, in the order given.
func (f *Flags) All(ctx context.Context) ([]Place, error) {
	profiles, err := distinct("profile", f.profiles)
	if err != nil {
		return nil, err
	}
	regions, err := distinct("region", f.regions)
	if err != nil {
		return nil, err
	}
	var places []Place
	for _, profile := range profiles {
		for _, region := range regions {
			place := f.load(ctx, profile, region)
			if len(profiles)*len(regions) > 1 {
				place.Name = wording.Join("/", profile, place.Region)
			}
			places = append(places, place)
		}
	}
	return places, nil
}

// One is All for a command that stays with one install.
func (f *Flags) One(ctx context.Context) (Place, error) {
	places, err := f.All(ctx)
	switch {
	case err != nil:
		return Place{}, err
	case len(places) > 1:
		return Place{}, term.BadInput("%s goes to one install at a time: give one --profile and one --region", f.command.Name())
	}
	return places[0], places[0].Err
}

// distinct gives one empty value, which stands for the default, where the flag was not given.
func distinct(flag string, given []string) (values []string, _ error) {
	for _, value := range given {
		if value = strings.TrimSpace(value); value == "" {
			return nil, term.BadInput("--%s holds an empty name: fill it in, or remove it", flag)
		} else if !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	if len(values) == 0 {
		return []string{""}, nil
	}
	return values, nil
}

func (f *Flags) load(ctx context.Context, profile, region string) Place {
	place := Place{Profile: profile, Region: region}
	for _, flag := range [][]string{{"--profile", profile}, {"--region", region}, {"--endpoint-url", f.endpoint}} {
		if flag[1] != "" {
			place.Flags = append(place.Flags, flag...)
		}
	}
	cfg, err := config.LoadDefaultConfig(ctx, config.WithSharedConfigProfile(profile), config.WithRegion(region), config.WithBaseEndpoint(f.endpoint),
		config.WithLogger(logging.Nop{}), config.WithHTTPClient(awshttp.NewBuildableClient().WithTimeout(answerWithin)))
	switch {
	case err != nil:
		place.Err = term.BadInput("the AWS configuration cannot be read: %w", err)
	case cfg.Region == "":
		place.Err = term.BadInput("no AWS region is set: give --region, or set AWS_REGION")
	default:
		place.Config, place.Region = cfg, cfg.Region
	}
	return place
}

// Identity is whose credentials a Place has.
type Identity struct{ Account, ARN string }

// Identity asks STS, which needs no permission. It gives up soon, as nothing urgent should wait for it.
func (p Place) Identity(ctx context.Context) (Identity, error) {
	// The first call may wait for a person to log in, which is not for that limit to cut short.
	if _, err := p.Config.Credentials.Retrieve(ctx); err != nil {
		return Identity{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	caller, err := sts.NewFromConfig(p.Config).GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return Identity{}, err
	}
	return Identity{aws.ToString(caller.Account), aws.ToString(caller.Arn)}, nil
}
