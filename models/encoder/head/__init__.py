"""What turns a text's vector and tokens into scores for labels."""
