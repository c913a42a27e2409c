// Package profiles reads instance profiles. It is apart from cloud so that the roller and the gate do not link IAM's client.
package profiles

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
)

const profilesPerPage = 1000

// Roles holds the ARN of each instance profile's role, by the profile's name in lower case, as IAM ignores case.
type Roles map[string]string

// List reads all of the account's.
func List(ctx context.Context, cfg aws.Config) (Roles, error) {
	roles := Roles{}
	pages := iam.NewListInstanceProfilesPaginator(iam.NewFromConfig(cfg), &iam.ListInstanceProfilesInput{MaxItems: aws.Int32(profilesPerPage)})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, profile := range page.InstanceProfiles {
			// A profile holds one role at most.
			for _, role := range profile.Roles {
				roles[strings.ToLower(aws.ToString(profile.InstanceProfileName))] = aws.ToString(role.Arn)
			}
		}
	}
	return roles, nil
}

// Of takes a profile's name or ARN. It is empty for one that does not exist or has no role.
func (r Roles) Of(profile string) string { return r[strings.ToLower(Name(profile))] }

// Name is that of a profile which is given by name or ARN.
func Name(profile string) string { return profile[strings.LastIndex(profile, "/")+1:] }
