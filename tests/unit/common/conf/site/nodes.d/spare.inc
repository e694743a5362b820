NodeName=spare Features=ssd,old
