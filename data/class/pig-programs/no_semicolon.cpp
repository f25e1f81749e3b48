// Wrong on purpose: it does not compile.
int main() { return 0 }
