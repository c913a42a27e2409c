output "name" {
  description = "The pin's name: the value for a stack's AWS::SSM::Parameter::Value<AWS::EC2::Image::Id> parameter."
  value       = aws_ssm_parameter.this.name
}

output "image_id" {
  description = "The value for a launch template's image_id, which EC2 resolves at each launch."
  value       = "resolve:ssm:${aws_ssm_parameter.this.name}"
}

output "image" {
  description = "The AMI id that the pin holds: the value for the image_id of a launch template that amiroll edits."
  value       = aws_ssm_parameter.this.insecure_value
}

output "template_tags" {
  description = "Tags for a launch template that amiroll edits, by which it finds the pin to write with it."
  value       = { "amiroll:pin" = aws_ssm_parameter.this.name }
}

output "arn" {
  description = "The pin's ARN."
  value       = aws_ssm_parameter.this.arn
}
